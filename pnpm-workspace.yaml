packages:
  - packages/*
  - examples
  - bench
  - release
