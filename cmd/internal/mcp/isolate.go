package mcp

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/validator/validator/reports"
)

// concurrentCalls bounds the workers, and so the memory, in use at one time.
const concurrentCalls = 2

// Isolate has each call of a tool answered by a server in a process of its own, which worker starts. CUE's
// evaluator cannot be interrupted, so only ending a process frees what a contract that never finishes has taken.
func Isolate(server *sdk.Server, worker func() *exec.Cmd, timeout time.Duration) {
	turns := make(chan struct{}, concurrentCalls)
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			call, isCall := request.(*sdk.CallToolRequest)
			if !isCall {
				return next(ctx, method, request)
			}
			select {
			case turns <- struct{}{}:
				defer func() { <-turns }()
			case <-ctx.Done():
				return nil, context.Cause(ctx)
			}
			ctx, cancel := context.WithTimeout(ctx, timeout)
			defer cancel()
			result, err := forward(ctx, worker(), call.Params)
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				const tooSlow = "the call took longer than %s, so nothing was judged\n" +
					"hint: check fewer files, or start the server with a longer --timeout"
				return toolError(fmt.Sprintf(tooSlow, timeout)), nil
			}
			if err != nil {
				return nil, err
			}
			return result, nil
		}
	})
}

func forward(ctx context.Context, worker *exec.Cmd, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	transport := &sdk.CommandTransport{Command: worker, TerminateDuration: time.Second}
	session, err := sdk.NewClient(identity(), nil).Connect(ctx, transport, nil)
	if err != nil {
		return nil, fmt.Errorf("the process for this call did not start: %w", err)
	}
	defer session.Close()
	params := &sdk.CallToolParams{Name: call.Name}
	if len(call.Arguments) > 0 {
		params.Arguments = call.Arguments
	}
	result, err := session.CallTool(ctx, params)
	switch {
	case err != nil:
		return nil, err
	case result.IsError: // the SDK's errors quote the arguments, however long
		return toolError(reports.Clip(result.Content[0].(*sdk.TextContent).Text, 2*textBytes)), nil
	default:
		return &sdk.CallToolResult{Content: result.Content, StructuredContent: result.StructuredContent}, nil
	}
}

func toolError(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}
