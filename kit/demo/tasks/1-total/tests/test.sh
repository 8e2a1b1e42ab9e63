#!/bin/sh
[ "$(printf 'tea,3,2\njam,5,4\n' | sh total.sh)" = 26 ]
