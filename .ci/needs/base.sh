debian g++ cmake make clang-format clang-tidy iproute2 strace
