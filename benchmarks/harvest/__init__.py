"""Coverage against requests on real search applications, beside two simpler strategies."""
