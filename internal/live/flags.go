package live

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
)

// The libraries log each retry, where a user is told once what was not read.
func init() { klog.SetLogger(logr.Discard()) }

// Flags are kubectl's, and those that name the host cluster.
type Flags struct {
	kubeconfig, hostKubeconfig string
	hostNamespace              string
	control, host              clientcmd.ConfigOverrides
}

// AddFlags declares them.
func AddFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{}
	set.StringVar(&f.kubeconfig, "kubeconfig", "", "the kubeconfig `file` of the Karmada control plane (default: as for kubectl)")
	set.StringVar(&f.host.CurrentContext, "host-context", "", "read Karmada's version, gates and flags from its Deployments in this `context`")
	set.StringVar(&f.hostKubeconfig, "host-kubeconfig", "", "the kubeconfig `file` of the host cluster, if it has its own")
	set.StringVar(&f.hostNamespace, "host-namespace", "karmada-system", "the `namespace` of Karmada's Deployments in the host cluster")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	// A part of the workloads would be placed as if the rest took no room.
	names.ContextOverrideFlags.Namespace = clientcmd.FlagInfo{}
	clientcmd.BindOverrideFlags(&f.control, set, names)
	return f
}

// Options finds the servers, by kubectl's rules.
func (f *Flags) Options() (options Options, err error) {
	open := func(file string, overrides *clientcmd.ConfigOverrides) clientcmd.ClientConfig {
		rules := clientcmd.NewDefaultClientConfigLoadingRules()
		// A migration would write a file.
		rules.ExplicitPath, rules.MigrationRules = file, nil
		return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
	}
	options.Control, err = open(f.kubeconfig, &f.control).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return options, errors.New("no kubeconfig names a server; give Karmada's with --kubeconfig or KUBECONFIG, and pick a --context if it has no current one")
	} else if err != nil {
		return options, fmt.Errorf("cannot use the kubeconfig: %w; check --kubeconfig and --context", err)
	}
	if f.host.CurrentContext == "" && f.hostKubeconfig == "" {
		return options, nil
	}
	file := cmp.Or(f.hostKubeconfig, f.kubeconfig)
	f.host.Timeout, options.HostNamespace = f.control.Timeout, f.hostNamespace
	if options.Host, err = open(file, &f.host).ClientConfig(); err != nil {
		return options, fmt.Errorf("cannot use the host cluster's kubeconfig: %w; check --host-kubeconfig and --host-context", err)
	}
	return options, nil
}
