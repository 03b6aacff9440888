"""What an operator's spectrum gives: eigenpairs, filters and the Fourier transform."""
