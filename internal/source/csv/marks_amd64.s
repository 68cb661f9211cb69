//go:build !purego

#include "textflag.h"

// MATCH sets a bit of a register for each of 32 bytes that is in Y0, Y1 or Y2.
#define MATCH(offset, register) \
	VMOVDQU   offset(SI)(BX*1), Y3; \
	VPCMPEQB  Y0, Y3, Y4;           \
	VPCMPEQB  Y1, Y3, Y5;           \
	VPCMPEQB  Y2, Y3, Y3;           \
	VPOR      Y4, Y5, Y4;           \
	VPOR      Y3, Y4, Y3;           \
	VPMOVMSKB Y3, register

// MARK writes the offset of the lowest bit of AX, and clears that bit. With no bit left it writes rubbish.
#define MARK(offset) \
	TZCNTQ AX, DX;         \
	ADDL   BX, DX;         \
	MOVW   DX, offset(R9); \
	BLSRQ  AX, AX

// func findMarksAVX2(text []byte, separator, eol byte, marks *markRoom) int
//
// SI is the text, CX its length, BX the offset of the block, and DI where the block's marks go.
TEXT ·findMarksAVX2(SB), NOSPLIT, $0-48
	MOVQ         text_base+0(FP), SI
	MOVQ         text_len+8(FP), CX
	MOVQ         marks+32(FP), DI
	MOVBLZX      separator+24(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	MOVBLZX      eol+25(FP), AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1
	MOVL         $0x22, AX // the quote
	VMOVD        AX, X2
	VPBROADCASTB X2, Y2
	XORL         BX, BX

block:
	CMPQ BX, CX
	JAE  done
	MATCH(0, AX)
	MATCH(32, DX)
	SHLQ    $32, DX
	ORQ     DX, AX
	MOVQ    DI, R9
	POPCNTQ AX, DX
	LEAQ    (DI)(DX*2), DI

	// Marks are written twelve at a time, since a loop over them would mispredict its end in most blocks.
	// The next block's marks overwrite the rubbish.
twelve:
	MARK(0)
	MARK(2)
	MARK(4)
	MARK(6)
	MARK(8)
	MARK(10)
	MARK(12)
	MARK(14)
	MARK(16)
	MARK(18)
	MARK(20)
	MARK(22)
	ADDQ  $24, R9
	TESTQ AX, AX
	JNZ   twelve
	ADDQ  $64, BX
	JMP   block

done:
	SUBQ marks+32(FP), DI
	SHRQ $1, DI
	MOVQ DI, ret+40(FP)
	VZEROUPPER
	RET
