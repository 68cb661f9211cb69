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
