#!/bin/sh
# node-token.sh NODE POD has a node request the token of its pod in clusters/node, and reads vault/key with it.
set -eu
uid=$(kubectl -n app get pod "$2" -o 'jsonpath={.metadata.uid}')
token=$(kubectl --as="system:node:$1" --as-group=system:nodes -n app create token reader \
	--bound-object-kind=Pod --bound-object-name="$2" --bound-object-uid="$uid")
exec kubectl --kubeconfig=/dev/null -s "$SERVER" --certificate-authority=.plane/serving.crt --token="$token" -n vault get secret key
