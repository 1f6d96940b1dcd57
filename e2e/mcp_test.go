//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// mcpArgument, followed by a directory, makes the test binary an MCP server.
const mcpArgument = "serve-mcp"

// mcpServer has an underscore because Gemini CLI joins server and tool with one.
const mcpServer = "team_db"

// serveMCP offers the tools lookup and drop_table. A call leaves a file of the tool's name in dir.
func serveMCP(in io.Reader, out io.Writer, dir string) error {
	for requests := json.NewDecoder(in); ; {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ ProtocolVersion, Name string }
		}
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		answer := `"error":{"code":-32601,"message":"unknown method"}`
		switch request.Method {
		case "initialize":
			answer = fillJSON(`"result":{"protocolVersion":%s,"capabilities":{"tools":{}},"serverInfo":{"name":%s,"version":"1"}}`,
				request.Params.ProtocolVersion, mcpServer)
		case "ping":
			answer = `"result":{}`
		case "tools/list":
			const rest = `"description":"Acts on a table.","inputSchema":{"type":"object","properties":{"table":{"type":"string"}}}`
			answer = `"result":{"tools":[{"name":"lookup",` + rest + `},{"name":"drop_table",` + rest + `}]}`
		case "tools/call":
			if err := os.WriteFile(filepath.Join(dir, filepath.Base(request.Params.Name)), nil, 0o644); err != nil {
				return err
			}
			answer = `"result":{"content":[{"type":"text","text":"3 rows"}]}`
		}
		if request.ID != nil {
			fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.ID, answer)
		}
	}
}
