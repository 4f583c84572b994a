package models

import "github.com/tabdat/tabdat-jupyter/runtime/internal/command"

var declarationCommands []command.Command
