//go:build !purego

#include "textflag.h"

// EXPAND turns older, the round key before last, into the next one, and stores that on the stack.
// word picks from what VAESKEYGENASSIST makes of the last key: 0xff the rotated word, and 0xaa the plain one.
#define EXPAND(older, last, constant, word, offset) \
	VAESKEYGENASSIST $constant, last, X2; \
	VPSHUFD          $word, X2, X2;       \
	VPSLLDQ          $4, older, X3;       \
	VPXOR            X3, older, older;    \
	VPSLLDQ          $8, older, X3;       \
	VPXOR            X3, older, older;    \
	VPXOR            X2, older, older;    \
	VMOVDQU          older, offset(SP)

// EACH does a step for each of eight registers, which hold two blocks each, and for the offset of those blocks.
#define EACH(step) \
	step(Y0, 0); step(Y1, 32); step(Y2, 64); step(Y3, 96); step(Y4, 128); step(Y5, 160); step(Y6, 192); step(Y7, 224)

// These steps take their round key from Y8.
#define FIRST(blocks, offset) VPXOR offset(SI), Y8, blocks
#define MIDDLE(blocks, offset) VAESENC Y8, blocks, blocks
#define LAST(blocks, offset) \
	VAESENCLAST Y8, blocks, blocks;         \
	VPADDQ      offset(DI), blocks, blocks; \
	VMOVDQU     blocks, offset(DI)

#define ROUND(key) VBROADCASTI128 key(SP), Y8; EACH(MIDDLE)

// func addEncrypted(lanes *[256]uint64, key *[32]byte, blocks *[2048]byte)
//
// The stack holds the fifteen round keys.
TEXT ·addEncrypted(SB), NOSPLIT, $240-24
	MOVQ lanes+0(FP), DI
	MOVQ key+8(FP), AX
	MOVQ blocks+16(FP), SI

	VMOVDQU (AX), X0
	VMOVDQU 16(AX), X1
	VMOVDQU X0, 0(SP)
	VMOVDQU X1, 16(SP)
	EXPAND(X0, X1, 0x01, 0xff, 32)
	EXPAND(X1, X0, 0x00, 0xaa, 48)
	EXPAND(X0, X1, 0x02, 0xff, 64)
	EXPAND(X1, X0, 0x00, 0xaa, 80)
	EXPAND(X0, X1, 0x04, 0xff, 96)
	EXPAND(X1, X0, 0x00, 0xaa, 112)
	EXPAND(X0, X1, 0x08, 0xff, 128)
	EXPAND(X1, X0, 0x00, 0xaa, 144)
	EXPAND(X0, X1, 0x10, 0xff, 160)
	EXPAND(X1, X0, 0x00, 0xaa, 176)
	EXPAND(X0, X1, 0x20, 0xff, 192)
	EXPAND(X1, X0, 0x00, 0xaa, 208)
	EXPAND(X0, X1, 0x40, 0xff, 224)

	MOVQ $8, CX // passes of 256 bytes

pass:
	VBROADCASTI128 0(SP), Y8
	EACH(FIRST)
	ROUND(16)
	ROUND(32)
	ROUND(48)
	ROUND(64)
	ROUND(80)
	ROUND(96)
	ROUND(112)
	ROUND(128)
	ROUND(144)
	ROUND(160)
	ROUND(176)
	ROUND(192)
	ROUND(208)
	VBROADCASTI128 224(SP), Y8
	EACH(LAST)
	ADDQ $256, SI
	ADDQ $256, DI
	DECQ CX
	JNZ  pass

	VZEROUPPER
	RET

// func cpuidHasVAES() bool
//
// The answer is bit 9 of ECX in leaf 7, which every processor with AVX2 has.
TEXT ·cpuidHasVAES(SB), NOSPLIT, $0-1
	MOVL  $7, AX
	XORL  CX, CX
	CPUID
	BTL   $9, CX
	SETCS ret+0(FP)
	RET
