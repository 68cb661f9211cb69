//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func fillTextsSSE2(slots []slot, kinds []data.Kind, texts []string) int
//
// BX is the row, SI its text and DI its slot. R9 points at the text's bytes, R10 counts them, and DX is the kind.
TEXT ·fillTextsSSE2(SB), NOSPLIT, $0-80
	MOVQ slots_base+0(FP), DI
	MOVQ slots_len+8(FP), CX
	MOVQ kinds_base+24(FP), R8
	MOVQ texts_base+48(FP), SI
	XORL BX, BX
	JMP  test

row:
	MOVQ (SI), R9
	MOVQ 8(SI), R10
	LEAQ -1(R10), AX
	CMPQ AX, $const_longestSlotText
	JAE  done

	// Reading past the text is safe within its page of memory.
	LEAL  32(R9), AX
	TESTL $0xfe0, AX
	JZ    done

	MOVBLZX (R8)(BX*1), DX
	CMPL    DX, $const_kindCell
	JNE     notCell

	// A cell that starts as a boolean does, in any letter case, may be one.
	MOVL (R9), AX
	ORL  $0x20202020, AX
	CMPL AX, $0x65757274 // true
	JEQ  done
	CMPL AX, $0x736c6166 // fals
	JEQ  done

text:
	MOVOU (R9), X0
	MOVOU 14(R9), X1
	MOVB  R10, (DI)
	MOVOU X0, 1(DI)
	INCL  R10

next:
	MOVOU X1, 15(DI)
	MOVB  R10, const_sizeByte(DI)
	ADDQ  $16, SI
	ADDQ  $const_slotBytes, DI
	INCQ  BX

test:
	CMPQ BX, CX
	JB   row

done:
	MOVQ BX, ret+72(FP)
	RET

notCell:
	CMPL DX, $const_kindText
	JEQ  text
	CMPL DX, $const_kindNumber
	JEQ  tagged
	CMPL DX, $const_kindTime
	JNE  done

tagged:
	MOVOU (R9), X0
	MOVOU 13(R9), X1
	ADDL  $const_tagScalar, DX
	MOVB  DX, (DI)
	MOVB  R10, 1(DI)
	MOVOU X0, 2(DI)
	ADDL  $2, R10
	JMP   next

// func fillWordsLZCNT(slots []slot, words []data.Word, signed bool)
//
// SI is the word and DI its slot, and CX counts those that are left. R8 is the coefficient as it came, AX twice its
// magnitude, and BX the exponent with its bias.
//
// To find a tenth, it multiplies by the inverse of five (R10) and rotates by one bit. The result is the tenth if
// that is whole, and else above R11.
TEXT ·fillWordsLZCNT(SB), NOSPLIT, $0-49
	MOVQ    slots_base+0(FP), DI
	MOVQ    words_base+24(FP), SI
	MOVQ    words_len+32(FP), CX
	MOVBLZX signed+48(FP), R12
	MOVQ    $0xcccccccccccccccd, R10
	MOVQ    $0x1999999999999999, R11
	MOVL    $const_exponentBias, R13
	TESTQ   CX, CX
	JZ      done

word:
	CMPB    const_wordKnown(SI), $0
	JEQ     open
	MOVQ    (SI), R8
	MOVL    const_wordExponent(SI), BX
	ADDL    R13, BX
	MOVQ    R8, AX
	NEGQ    AX
	CMOVQLT R8, AX
	CMOVLEQ R13, BX // zero has the exponent 0

	// The first zero is cut with no branch, since it cannot be predicted. Less one, a tenth of 0 is above R11.
	MOVQ    AX, DX
	IMULQ   R10, DX
	RORQ    $1, DX
	LEAQ    -1(DX), R9
	CMPQ    R9, R11
	CMOVQCS DX, AX
	ADCL    $0, BX

zeros:
	MOVQ  AX, DX
	IMULQ R10, DX
	RORQ  $1, DX
	LEAQ  -1(DX), R9
	CMPQ  R9, R11
	JCS   cut
	CMPL  BX, $32
	JAE   open

	// In zigzag order a number is twice its magnitude, less one if it is negative. DX counts the bytes past the first.
	SARQ   $63, R8
	LEAQ   (R8)(AX*2), AX
	MOVQ   AX, 2(DI)
	MOVQ   AX, DX
	ORQ    $1, DX
	LZCNTQ DX, DX
	SHRL   $3, DX
	XORL   $7, DX
	LEAL   (DX)(BX*8), BX
	MOVB   $const_tagWord, (DI)
	MOVB   BX, 1(DI)
	TESTL  R12, R12
	JNZ    sign
	ADDL   $3, DX

next:
	MOVB DX, const_sizeByte(DI)
	ADDQ $const_wordSize, SI
	ADDQ $const_slotBytes, DI
	DECQ CX
	JNZ  word

done:
	RET

cut:
	MOVQ DX, AX
	INCL BX
	JMP  zeros

sign:
	TESTQ AX, AX
	SETNE AX
	ORL   R8, AX
	MOVB  AX, 3(DI)(DX*1)
	ADDL  $4, DX
	JMP   next

open:
	XORL DX, DX
	JMP  next

// func joinRowsSSE2(out []byte, start int, keys, slots []slot, stride, fields int, ends []uint32) int
//
// DI is out and BX the offset in it. R8 is the row's key, R9 its first slot of the grid, and R10 the bytes
// from one field's slots to the next. R11 counts the rows, and CX the fields that a row still needs.
// DX is the slot to copy, and SI the last one of the grid.
TEXT ·joinRowsSSE2(SB), NOSPLIT, $0-128
	MOVQ  out_base+0(FP), DI
	MOVQ  start+24(FP), BX
	MOVQ  keys_base+32(FP), R8
	MOVQ  slots_base+56(FP), R9
	MOVQ  stride+80(FP), R10
	IMULQ $const_slotBytes, R10
	MOVQ  ends_base+96(FP), R12
	XORL  R11, R11

row:
	MOVQ fields+88(FP), CX
	MOVQ R9, SI
	MOVQ R8, DX

field:
	// Most values fit half a slot. Less one, the size of an open slot is above that too.
	MOVBLZX const_sizeByte(DX), AX
	MOVOU   (DX), X0
	MOVOU   X0, (DI)(BX*1)
	LEAL    -1(AX), R13
	CMPL    R13, $16
	JAE     secondHalf

copied:
	ADDQ AX, BX
	ADDQ R10, SI
	MOVQ SI, DX
	DECQ CX
	JNZ  field

	MOVL BX, (R12)(R11*4)
	ADDQ $const_slotBytes, R8
	ADDQ $const_slotBytes, R9
	INCQ R11
	CMPQ R11, keys_len+40(FP)
	JB   row

done:
	MOVQ R11, ret+120(FP)
	RET

secondHalf:
	TESTL AX, AX
	JZ    done
	MOVOU 16(DX), X0
	MOVOU X0, 16(DI)(BX*1)
	JMP   copied
