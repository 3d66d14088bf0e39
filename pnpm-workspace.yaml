packages:
  - packages/*
  - examples
  - bench
