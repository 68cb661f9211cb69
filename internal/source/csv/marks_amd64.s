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

// func cutRowsAMD64(text string, start int, marks []uint16, cells []string, stride, width int, separator, eol byte) int
//
// SI is the text, BX points at the start of a cell and AX at its end. R8 is the next mark, and R9 the end of the marks.
// R10 is the first cell of the row, DI the cell to write, and R11 the bytes from one cell of a row to the next.
TEXT ·cutRowsAMD64(SB), NOSPLIT, $0-104
	MOVQ    text_base+0(FP), SI
	MOVQ    start+16(FP), BX
	ADDQ    SI, BX
	MOVQ    marks_base+24(FP), R8
	MOVQ    marks_len+32(FP), R9
	LEAQ    (R8)(R9*2), R9
	MOVQ    cells_base+48(FP), R10
	MOVQ    stride+72(FP), R11
	SHLQ    $4, R11
	MOVQ    width+80(FP), R12
	MOVBLZX separator+88(FP), DX

row:
	// CX is the row's last mark, and R13 its start.
	LEAQ -2(R8)(R12*2), CX
	CMPQ CX, R9
	JAE  done
	CMPB (BX), $0x0a
	JEQ  done
	MOVQ BX, R13
	MOVQ R10, DI
	CMPQ R8, CX
	JEQ  last

cell:
	MOVWLZX (R8), AX
	ADDQ    SI, AX
	CMPB    (AX), DL
	JNE     done
	MOVQ    BX, (DI)
	MOVQ    AX, R15
	SUBQ    BX, R15
	MOVQ    R15, 8(DI)
	LEAQ    1(AX), BX
	ADDQ    R11, DI
	ADDQ    $2, R8
	CMPQ    R8, CX
	JB      cell

last:
	MOVWLZX (R8), AX
	ADDQ    SI, AX
	MOVB    eol+89(FP), CL
	CMPB    (AX), CL
	JNE     done

	// R15 is the end of the last cell, without one CR. A row with two is not plain.
	MOVQ AX, R15
	CMPQ R15, BX
	JEQ  trimmed
	CMPB -1(R15), $0x0d
	JNE  trimmed
	DECQ R15
	CMPQ R15, BX
	JEQ  trimmed
	CMPB -1(R15), $0x0d
	JEQ  done

trimmed:
	// A row of separators alone is empty.
	ADDQ R12, R13
	CMPQ R15, R13
	JB   done
	MOVQ BX, (DI)
	SUBQ BX, R15
	MOVQ R15, 8(DI)
	LEAQ 1(AX), BX
	ADDQ $2, R8
	ADDQ $16, R10
	JMP  row

done:
	SUBQ cells_base+48(FP), R10
	SHRQ $4, R10
	MOVQ R10, ret+96(FP)
	RET
