set -e
TESTS=(
  "greet.sh" # the greeting (with a name)
)
for test in "${TESTS[@]}"; do bash "test/$test"; done
