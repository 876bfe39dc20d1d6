module github.com/opentofu/registry-address/v2

go 1.26
