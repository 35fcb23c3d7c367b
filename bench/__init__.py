"""Benchmarks and soak tests. All traffic goes to the loopback interface."""
