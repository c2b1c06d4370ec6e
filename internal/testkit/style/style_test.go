// Package style holds the rules of style that no linter has.
package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// hidesWork reports whether the statement in an if's or a switch's header does more than declare, or get the error to test.
func hidesWork(header ast.Stmt) bool {
	assignment, ok := header.(*ast.AssignStmt)
	if !ok {
		return header != nil
	}
	last, _ := assignment.Lhs[len(assignment.Lhs)-1].(*ast.Ident)
	return assignment.Tok != token.DEFINE && (last == nil || last.Name != "err")
}

func TestNoHeaderHidesAnAssignment(t *testing.T) {
	const root = "../../.."
	files, checked := token.NewFileSet(), 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != root && entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		checked++
		for node := range ast.Preorder(file) {
			var header ast.Stmt
			switch node := node.(type) {
			case *ast.IfStmt:
				header = node.Init
			case *ast.SwitchStmt:
				header = node.Init
			}
			if hidesWork(header) {
				t.Errorf("%s: write this as two statements", files.Position(header.Pos()))
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("checked %d files: %v", checked, err)
	}
}
