#!/bin/sh
[ "$(echo tea,3,2 | sh total.sh)" = 6 ]
