// Package cobrahelp corrects the commands that cobra adds to a program.
package cobrahelp

import (
	"github.com/pkg/errors"
	"github.com/spf13/cobra"
)

// RefuseUnknownTopics makes "help nope" and "completion nope" errors. Cobra's own
// commands print their usage and succeed.
func RefuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		if _, rest, _ := root.Find(topic); len(rest) > 0 {
			return errors.Errorf("unknown help topic %q: %s --help lists the commands", rest[0], root.Name())
		}
		return nil
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	// Cobra checks the arguments only of a command that can run.
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
}
