# gate-evidence: {"form":"deliberate-mutation","observed":true,"result":"went red without the name"}
[ "$(bash src/greet.sh world)" = "Hello, world" ]
