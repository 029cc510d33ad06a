"""Each figure is measured in one run beside what it is compared with. docs/performance.md gives the method."""
