//go:build !purego

#include "textflag.h"

// func prefetch(block []byte)
//
// SI goes from the start of one cache line to the next, up to the end of the block in DI.
TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ block_base+0(FP), SI
	MOVQ block_len+8(FP), DI
	ADDQ SI, DI
	ANDQ $-64, SI

line:
	PREFETCHT0 (SI)
	ADDQ       $64, SI
	CMPQ       SI, DI
	JB         line
	RET
