#!/bin/sh
[ "$(echo 'Plum  Jam' | sh slug.sh)" = plum-jam ]
