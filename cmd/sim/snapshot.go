package main

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/live"
)

func newSnapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot --out DIR",
		Short: "Write a scenario of a running Karmada",
		Long: `Read a Karmada control plane, and its members through the cluster proxy, into DIR/scenario.yaml and DIR/manifests.
It only reads, and asks for no Secret's data. What it cannot read is named, and the rest goes on.
The control plane is found as kubectl finds it. DIR must be new or empty.`,
		Example: `  sim snapshot --context karmada-apiserver --host-context karmada-host --out today
  sim snapshot --out today --set karmada.version=v1.17 --set karmada.featureGates.Failover=true
  sim snapshot --role`,
		Args:              takes("no argument", 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	capture := addCapture(cmd)
	role := cmd.Flags().Bool("role", false, "print the ClusterRoles that it needs, and do nothing else")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *role {
			_, err := io.WriteString(cmd.OutOrStdout(), live.ClusterRoles)
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		fleet, err := capture.snapshot(ctx, false)
		if err != nil {
			return err
		}
		scenario := fleet.Scenario()
		if err := capture.save(ctx, fleet, scenario); err != nil {
			return err
		}
		stop()
		return capture.finish(capture.path("scenario.yaml"), scenario, "drill")
	}
	return cmd
}
