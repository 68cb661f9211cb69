//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The bytes -16 to 15. The sixteen from the Nth on are a shuffle that moves N bytes to the end, with zeros before them.
DATA shuffles<>+0(SB)/8, $0xf7f6f5f4f3f2f1f0
DATA shuffles<>+8(SB)/8, $0xfffefdfcfbfaf9f8
DATA shuffles<>+16(SB)/8, $0x0706050403020100
DATA shuffles<>+24(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL shuffles<>(SB), RODATA|NOPTR, $32

// REPEAT fills a vector with four bytes.
#define REPEAT(bytes, vector) \
	MOVL         $bytes, AX; \
	VMOVD        AX, vector; \
	VPBROADCASTD vector, vector

// func parseWordsAVX2(kinds []Kind, texts []string, words []Word) int
//
// BX is the row, SI its text and DI its word. R9 points at the digits, R10 counts them with any point,
// R11 counts those before the point, R12 is 1 for a negative number, and DX is the exponent.
TEXT ·parseWordsAVX2(SB), NOSPLIT, $0-80
	MOVQ kinds_base+0(FP), R8
	MOVQ texts_base+24(FP), SI
	MOVQ words_base+48(FP), DI
	MOVQ words_len+56(FP), CX
	LEAQ shuffles<>(SB), R13
	REPEAT(0x30303030, X8)  // the digit 0
	REPEAT(0x76767676, X9)  // what takes 10 to 128
	REPEAT(0x010a010a, X10) // 10 and 1
	REPEAT(0x00010064, X11) // 100 and 1
	REPEAT(0x00012710, X12) // 10,000 and 1
	XORL BX, BX
	JMP  test

row:
	CMPB (R8)(BX*1), $const_Time
	JEQ  done
	MOVQ (SI), R9
	MOVQ 8(SI), R10
	LEAQ -1(R10), AX
	CMPQ AX, $15
	JA   done

	// Reading past the text is safe within its page of memory.
	LEAL  32(R9), AX
	TESTL $0xfe0, AX
	JZ    done

	XORL  R12, R12
	CMPB  (R9), $0x2d // a minus
	SETEQ R12
	ADDQ  R12, R9
	SUBQ  R12, R10

	// X0 gets the value of each digit, X2 the shuffle, and AX a bit for each byte of the text that is no digit.
	VMOVDQU   (R9), X0
	VMOVDQU   (R13)(R10*1), X2
	VPSUBB    X8, X0, X0
	VPADDUSB  X9, X0, X1
	VPMOVMSKB X1, AX
	MOVL      R10, R11
	XORL      DX, DX
	BZHIL     R10, AX, AX
	JZ        digits

	// Only one may be: a point that is not last.
	TZCNTL AX, R11
	BLSRL  AX, AX
	JNZ    done
	CMPB   (R9)(R11*1), $0x2e
	JNE    done
	LEAL   1(R11), DX
	VMOVD  DX, X1
	SUBL   R10, DX
	JZ     done

	// Close the gap that the point leaves, by taking the bytes up to it from one place earlier.
	VPBROADCASTB X1, X1
	VPCMPGTB     X2, X1, X1
	VPADDB       X1, X2, X2

digits:
	// A digit must come before the point, and a leading zero must stand alone.
	TESTL R11, R11
	JZ    done
	CMPB  (R9), $0x30
	JNE   join
	CMPL  R11, $1
	JNE   done

join:
	// Join neighbouring digits into pairs, the pairs into fours, the fours into eights, and those into the number.
	VPSHUFB    X2, X0, X0
	VPMADDUBSW X10, X0, X0
	VPMADDWD   X11, X0, X0
	VPACKUSDW  X0, X0, X0
	VPMADDWD   X12, X0, X0
	VMOVQ      X0, AX
	MOVL       AX, R9
	SHRQ       $32, AX
	IMUL3Q     $100000000, R9, R9
	ADDQ       R9, AX

	// Negate it if R12 says so: flip every bit, and add one.
	NEGQ R12
	XORQ R12, AX
	SUBQ R12, AX

	MOVQ AX, Word_Coefficient(DI)
	MOVL DX, Word_Exponent(DI)
	MOVB $1, Word_Known(DI)
	ADDQ $16, SI
	ADDQ $Word__size, DI
	INCQ BX

test:
	CMPQ BX, CX
	JB   row

done:
	MOVQ BX, ret+72(FP)
	RET
