#!/usr/bin/env bash
# Made the labels and notes in this folder, given the binary of release 1 (commit 192544f) as its argument.
# Do not run it with a later one.
set -euo pipefail
cd "$(dirname "$0")"

scene() {
    printf '{"id": "%s", "width": 100, "height": 100, "objects": [{"box": [10, 10, 30, 30], "attributes": ' "$1"
    printf '{"color": "%s", "shape": "%s", "score": %s, "dented": false}}]}\n' "$2" "$3" "$4"
}
{
    scene a.png red cube 3
    scene 'b, c.png' blue ball 1
    scene =d.png red ball 4
    scene é.png blue cube 1
    scene f.png red cube 5
} >scenes.jsonl

"$1" serve scenes.jsonl --port 18642 &
trap 'kill $!; rm .ostend-labels.csv.lock' EXIT
sleep 2
send() { curl -fsS --noproxy '*' -o /dev/null -X "$1" "127.0.0.1:18642/api/$2" -H 'content-type: application/json' -d "$3"; }
send PUT label '{"id": "a.png", "label": true}'
send PUT label '{"id": "b, c.png", "label": false}'
send PUT label '{"id": "=d.png", "label": true}'
send PUT label '{"id": "é.png", "label": true}'
send PUT forbid '{"name": "shape", "forbidden": true}'
send PUT rule '{"text": "some x: color(x) = red and score(x) > 2"}'
send PUT objects '{"id": "é.png", "objects": [
    {"box": [1, 2, 3, 4.5], "attributes": {"color": "red", "score": 2.5, "dented": "true"}, "score": 0.75}]}'
send PUT objects '{"id": "f.png", "objects": []}'
send POST alien '{"primitives": [0, 4]}'
send POST alien '{"add_example": "AB1+90"}'
send POST alien '{"add_test": "A+0"}'
send POST alien '{"seed": 7}'
