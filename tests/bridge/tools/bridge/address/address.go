// Package regaddr gives the bridge the provider addresses that it needs. It takes the place of
// OpenTofu's module, which has no tagged release to pin, and leaves the parsing to Terraform's.
package regaddr

import (
	"path"
	"strings"

	terraform "github.com/hashicorp/terraform-registry-address"
	"github.com/opentofu/svchost"
)

const (
	DefaultProviderRegistryHost     = svchost.Hostname("registry.opentofu.org")
	TransitionalBuiltInProviderHost = svchost.Hostname(terraform.BuiltInProviderHost)
	BuiltInProviderNamespace        = terraform.BuiltInProviderNamespace
	LegacyProviderNamespace         = terraform.LegacyProviderNamespace
)

type ParserError = terraform.ParserError

var ParseProviderPart = terraform.ParseProviderPart

type Provider struct {
	Hostname        svchost.Hostname
	Namespace, Type string
}

func NewProvider(host svchost.Hostname, namespace, name string) Provider {
	return Provider{host, namespace, name}
}

func ParseProviderSource(source string) (Provider, error) {
	parsed, err := terraform.ParseProviderSource(source)
	host := DefaultProviderRegistryHost
	if strings.Count(source, "/") == 2 {
		host = svchost.Hostname(parsed.Hostname)
	}
	return Provider{host, parsed.Namespace, parsed.Type}, err
}

func (p Provider) String() string { return path.Join(p.Hostname.ForDisplay(), p.Namespace, p.Type) }

func (p Provider) ForDisplay() string {
	return strings.TrimPrefix(p.String(), DefaultProviderRegistryHost.ForDisplay()+"/")
}

func (p Provider) LessThan(other Provider) bool { return p.String() < other.String() }

func (p Provider) HasKnownNamespace() bool { return p.Namespace != terraform.UnknownProviderNamespace }

func (p Provider) IsBuiltIn() bool {
	return p.Hostname == TransitionalBuiltInProviderHost && p.Namespace == BuiltInProviderNamespace
}

func (p Provider) IsZero() bool { return p == Provider{} }
