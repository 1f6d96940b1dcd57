// Package completion writes shell completion scripts from the command line's grammar.
// The scripts are static: pressing Tab starts no process.
package completion

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// command is what can follow one path of command words.
type command struct {
	path        string // such as "gitvow notes push"
	subcommands []word
	flags       []flag
	choices     []string // of its arguments; without any they are files
}

type word struct{ text, help string }

type flag struct {
	word       // with its dashes
	takesValue bool
	choices    []string // without any the value is a file
}

// Script returns the script for a shell. choices has, by flag name, the values that the grammar does not list.
func Script(shell string, app *kong.Application, choices map[string][]string) (string, error) {
	commands := commandsOf(app.Node, choices)
	switch shell {
	case "bash":
		return bash(commands), nil
	case "zsh":
		return zsh(commands), nil
	case "fish":
		return fish(commands), nil
	case "powershell":
		return powershell(commands), nil
	}
	return "", fmt.Errorf("there is no completion for the shell %q", shell)
}

func commandsOf(node *kong.Node, choices map[string][]string) []command {
	c := command{path: node.FullPath()}
	for _, group := range node.AllFlags(true) {
		for _, f := range group {
			values := append(enumOf(f.Value), choices[f.Name]...)
			names := []string{"--" + f.Name}
			if f.Short != 0 {
				names = append(names, "-"+string(f.Short))
			}
			for _, name := range names {
				c.flags = append(c.flags, flag{word{name, f.Help}, !f.IsBool() && !f.IsCounter(), values})
			}
		}
	}
	for _, argument := range node.Positional {
		c.choices = append(c.choices, enumOf(argument)...)
	}
	var below []command
	for _, child := range node.Children {
		if !child.Hidden {
			c.subcommands = append(c.subcommands, word{child.Name, child.Help})
			below = append(below, commandsOf(child, choices)...)
		}
	}
	return append([]command{c}, below...)
}

func enumOf(value *kong.Value) []string {
	return strings.Fields(strings.ReplaceAll(value.Enum, ",", " "))
}

// words returns what may stand where no flag does.
func (c command) words() []word {
	words := append([]word{}, c.subcommands...)
	for _, choice := range c.choices {
		words = append(words, word{text: choice})
	}
	return words
}

func (c command) flagWords() []word {
	var words []word
	for _, f := range c.flags {
		words = append(words, f.word)
	}
	return words
}

// each formats every item and joins the results.
func each[T any](items []T, separator string, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return strings.Join(texts, separator)
}
