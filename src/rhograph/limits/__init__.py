"""What graph Laplacians tend to as the sample grows. Signs here are those of Δ."""
