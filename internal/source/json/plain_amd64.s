//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// REPEAT fills a vector with one byte.
#define REPEAT(char, half, vector) \
	MOVL         $char, AX; \
	VMOVD        AX, half;  \
	VPBROADCASTB half, vector

// func findPlainAVX2(padded []byte, at, limit int, steps []layoutStep, spans []span, down bool) int
//
// SI is the text, BX the offset in it and R8 its limit. R9 counts the values found, R10 is the step and DI the span.
// R13 is how far the next step lies: nowhere, when going down a column.
TEXT ·findPlainAVX2(SB), NOSPLIT, $0-104
	MOVQ padded_base+0(FP), SI
	MOVQ at+24(FP), BX
	MOVQ limit+32(FP), R8
	MOVQ steps_base+40(FP), R10
	MOVQ spans_len+72(FP), CX
	MOVQ spans_base+64(FP), DI
	REPEAT(0x22, X8, Y8)   // the quote
	REPEAT(0x5c, X9, Y9)   // the backslash
	REPEAT(0x1f, X10, Y10) // the last control character
	REPEAT(0x30, X11, Y11) // the digit 0
	REPEAT(0x76, X12, Y12) // what takes 10 to 128
	XORL R9, R9
	XORL R13, R13
	CMPB down+88(FP), $0
	JNE  test
	MOVL $layoutStep__size, R13
	JMP  test

step:
	// In a column, each record goes on from where its last value ended.
	TESTL R13, R13
	JNZ   prefix
	MOVQ  span_end(DI), BX

prefix:
	// The step must have been learnt, and its text must come next.
	CMPQ      layoutStep_masks(R10), $0
	JEQ       done
	MOVQ      layoutStep_size(R10), DX
	VMOVDQU   (SI)(BX*1), Y0
	VPCMPEQB  layoutStep_words(R10), Y0, Y0
	VPMOVMSKB Y0, AX
	NOTL      AX
	BZHIL     DX, AX, AX
	JNZ       done
	ADDQ      DX, BX
	MOVQ      BX, span_start(DI)
	CMPB      (SI)(BX*1), $0x22
	JNE       number
	INCQ      BX

string:
	// The first quote, backslash or control character must be a quote.
	VMOVDQU   (SI)(BX*1), Y0
	VPCMPEQB  Y8, Y0, Y1
	VPCMPEQB  Y9, Y0, Y2
	VPMINUB   Y10, Y0, Y3
	VPCMPEQB  Y3, Y0, Y3
	VPOR      Y1, Y2, Y1
	VPOR      Y1, Y3, Y1
	VPMOVMSKB Y1, AX
	TZCNTL    AX, DX
	ADDQ      DX, BX
	CMPQ      BX, R8
	JAE       done
	TESTL     AX, AX
	JZ        string
	CMPB      (SI)(BX*1), $0x22
	JNE       done
	INCQ      BX
	MOVQ      $1, span_quotes(DI)

next:
	MOVQ BX, span_end(DI)
	ADDQ R13, R10
	ADDQ $span__size, DI
	INCQ R9

test:
	CMPQ R9, CX
	JB   step

done:
	MOVQ R9, ret+96(FP)
	VZEROUPPER
	RET

number:
	CMPB (SI)(BX*1), $0x2d // a minus
	JNE  digits
	INCQ BX

digits:
	// AX gets a bit for each byte that is no digit, and DX counts the bytes of the number that R11 points at.
	LEAQ      (SI)(BX*1), R11
	VMOVDQU   (R11), Y0
	VPSUBB    Y11, Y0, Y0
	VPADDUSB  Y12, Y0, Y0
	VPMOVMSKB Y0, AX
	TZCNTL    AX, DX
	JZ        done

	// A leading zero must stand alone.
	CMPB (R11), $0x30
	JNE  fraction
	CMPL DX, $1
	JNE  done

fraction:
	// A digit must follow a point.
	CMPB   (R11)(DX*1), $0x2e
	JNE    end
	LEAL   1(DX), R12
	BLSRL  AX, AX
	TZCNTL AX, DX
	CMPL   DX, R12
	JEQ    done

end:
	// The number may go on past the bytes that were loaded, or have an exponent.
	CMPL    DX, $32
	JAE     done
	MOVBLZX (R11)(DX*1), AX
	ORL     $0x20, AX
	CMPL    AX, $0x65
	JEQ     done
	ADDQ    DX, BX
	CMPQ    BX, R8
	JAE     done
	MOVQ    $0, span_quotes(DI)
	JMP     next
