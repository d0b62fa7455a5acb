package api

// ApplyScript is the file, in the folder of fix --write, that applies the others.
const ApplyScript = "apply.sh"
