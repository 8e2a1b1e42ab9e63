#!/bin/sh
[ "$(echo Green Tea | sh slug.sh)" = green-tea ]
