#!/usr/bin/env bash
# The import graph of C, C++, Go, Rust, Java, Kotlin, C# and PHP.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# fill TEXT FILE...: writes TEXT to each file, with the file's stem for each @.
fill() {
	local text=$1 file stem
	shift
	for file; do
		stem=$(basename "${file%.*}")
		put "$file" "${text//@/$stem}"
	done
}

# listed KEY FILE [TARGET...]: what the report lists for the file under KEY, in any order.
listed() {
	local key=$1 file=$2
	shift 2
	[ -d .git ] || new_repo
	rein graph --json >"$SCRATCH/graph"
	equal "$(jq -r --arg file "$file" ".${key}[] | select(.from == \$file) | .to" "$SCRATCH/graph" | sort)" \
		"$(printf '%s\n' "$@" | sort)"
}

reaches() {
	listed edges "$@"
}

leaves_for() {
	listed external "$@"
}

test_case 'C: includes count in any branch, but not in comments, strings or macros' '
	fill "" {a,b,c,d,no}.h "é e.h"
	put main.cpp <<-"EOF"
		#include "a.h"
		// #include "no.h" \
		#include "no.h"
		/*
		#include "no.h"
		*/
		auto raw = R"x( )"
		#include "no.h"
		)x";
		auto opener = "/*"; char quote = '\''"'\''; int n = 1'\''000;
		#define TEXT(include) #include "no.h"
		#if 0
		/* first */ #  include /* why */ "b.h"
		#else
		#include \
		"c.h"
		#endif
		#include"d.h"
		#include "é e.h"
		#include <vector>
		#include CONFIG
	EOF
	sed -i "s/\$/\r/" main.cpp
	reaches main.cpp {a,b,c,d}.h "é e.h"
	leaves_for main.cpp vector
	json_is ".edges[] | select(.to == \"b.h\") | .line" 13 "$SCRATCH/graph"
'

test_case 'C: beside the file first, then the nearest include folder' '
	fill "" {app/src,app/include,other}/near.h {app,other}/include/api/api.h lib/include/lib.h app/up.h \
		port/{linux,mac}/os.h app/src/{time,unrelated/api}.h third/config.h
	put app/src/main.c "#include \"near.h\"" "#include <api/api.h>" "#include <lib.h>" "#include \"../up.h\"" \
		"#include \"os.h\"" "#include <time.h>" "#include \"config.h\"" "#include \"missing/lib.h\""
	reaches app/src/main.c app/src/near.h app/include/api/api.h lib/include/lib.h app/up.h port/{linux,mac}/os.h
	leaves_for app/src/main.c time.h config.h missing/lib.h
'

test_case 'Go: an import reaches the files that importers get' '
	put go.mod "module \"example.com/shop\" // the shop"
	fill "package p" root.go a/{a,a_linux,a_test,_draft}.go {b,c,d,no}/x.go a/deep/x.go
	put a/generate.go "//go:build ignore" "package main"
	put cmd/main.go <<-"EOF"
		package main
		import "example.com/shop"
		import (
			"net/http"; alias "example.com/shop/a"
			// "example.com/shop/no"
			_ `example.com/shop/b`
			. "example.com/shop/c"
			"example.com/shopd"
		)
		var text = `
		import "example.com/shop/no"`
	EOF
	put a/testdata/x.go "package x" "import \"example.com/shop/b\""
	reaches cmd/main.go root.go a/a.go a/a_linux.go {b,c}/x.go
	leaves_for cmd/main.go net/http example.com/shopd
	reaches a/testdata/x.go
'

test_case 'Go: another module is reached only by a replacement or the workspace' '
	put app/go.mod "module x.io/app" "replace (" "x.io/old v1.0.0 => ../fork" ")"
	put app/nested/go.mod "module x.io/app/nested"
	put fork/go.mod "module x.io/old"
	put tool/go.mod "module x.io/tool/v2"
	fill "package p" app/nested/n.go fork/p/f.go tool/t.go
	put app/main.go "package main" "import (\"x.io/app/nested\"; \"x.io/old/p\"; \"x.io/tool/v2\")"
	reaches app/main.go fork/p/f.go
	put go.work "use (" ./app ./tool ")" "use ./app/nested"
	reaches app/main.go fork/p/f.go tool/t.go app/nested/n.go
'

test_case 'Rust: paths follow the tree of modules, and mod is no import' '
	put Cargo.toml "[package]" "name = \"my-shop\"" "[dependencies]" "serde-json = \"1\""
	put src/lib.rs <<-"EOF"
		mod a; mod b; mod c; mod d; mod no; mod user;
		#[path = "odd/place.rs"] pub mod moved;
		mod outer { pub mod inner; }
		#[cfg_attr(unix, path = "unix.rs")] #[cfg_attr(windows, path = "windows.rs")] mod os;
	EOF
	put src/a.rs "pub mod deep;"
	put src/b/mod.rs "pub mod deep;"
	fill "" src/{a/deep,b/deep,c,d,no,odd/place,outer/inner,unix,windows}.rs src/text.txt
	put src/user.rs <<-"EOF"
		use crate::{a::{self as first}, moved::*, os::Handle};
		use std::{fmt, io::Read};
		/* /* nested */ use crate::no::A; */
		fn f<'\''a>(x: &'\''a str) -> crate::b::deep::T {
			let (_, _) = ('\''"'\'', r##"quote "# crate::no::f()"##);
			first::deep::g(); fmt::format(); serde_json::to_string(x); u8::from(1);
			$crate::outer::inner::h(include_str!("text.txt"))
		}
		mod tests { use super::*; use super::super::c::C; }
		use super::d::D;
	EOF
	put tests/api.rs "use my_shop::a::deep::g;"
	reaches src/user.rs src/{a,a/deep,b/deep,c,d,odd/place,outer/inner,unix,windows}.rs src/text.txt
	leaves_for src/user.rs std::fmt std::io::Read serde_json::to_string
	reaches src/lib.rs
	reaches tests/api.rs src/a/deep.rs
'

test_case 'Rust: crates of the workspace, by path, inheritance or another name' '
	put Cargo.toml "[workspace.dependencies]" "shop-db = { version = \"1\", path = \"db\" }"
	put app/Cargo.toml "[package]" "name = \"app\"" "[dependencies]" "shop-db.workspace = true" "log = \"0.4\"" \
		"[dev-dependencies.web]" "package = \"shop-web\"" "path = \"../web\""
	put db/Cargo.toml "[package]" "name = \"shop-db\""
	put web/Cargo.toml "[package]" "name = \"shop-web\"" "[lib]" "path = \"root.rs\""
	put log/Cargo.toml "[package]" "name = \"log\""
	put db/src/lib.rs "pub mod pool;"
	fill "" db/src/pool.rs web/root.rs log/src/lib.rs
	put app/src/main.rs "use shop_db::pool::Pool;" "use log::info;" "fn main() { ::web::serve() }"
	reaches app/src/main.rs db/src/pool.rs web/root.rs
	leaves_for app/src/main.rs log::info
'

test_case 'Rust: loops of globs, names and paths end' '
	put lib.rs "mod a; mod b; mod c; #[path = \"lib.rs\"] mod again;" "use x as y; use y as x;"
	put a.rs "pub use crate::b::*; use crate::x::z;"
	put b.rs "pub use crate::a::*; pub use crate::c as far;"
	put c.rs ""
	echo "fn f() { far::g(); nowhere::g() }" >>a.rs
	reaches a.rs b.rs c.rs lib.rs
'

test_case 'Java: declared packages, and only the types that are named' '
	fill "package shop.db; public class @ {}" anywhere/{Single,Outer,Statics,Inline,No}.java
	fill "package shop.web; public interface @ {}" web/{Used,Unused}.java
	fill "package shop; record @(int x) {}" {Sibling,Single,Quiet,Nested}.java
	put Main.java <<-"EOF"
		package shop;
		import shop.db.Single;
		import shop.db.Outer.Inner;
		import static shop.db.Statics.*;
		import shop.web.*;
		import java.util.*;
		import org.slf4j.Logger;
		// import shop.db.No;
		/** {@link Quiet} */
		class Main implements Used {
			enum Nested {}
			Single a; Nested b; Object c = Sibling.class, d = new shop.db.Inline(), e = java.sql.Types.BIT;
			String text = """
				" Quiet \""" shop.db.No
				""";
		}
	EOF
	reaches Main.java anywhere/{Single,Outer,Statics,Inline}.java web/Used.java Sibling.java
	leaves_for Main.java "java.util.*" org.slf4j.Logger java.sql.Types
'

test_case 'Java: of two modules that declare a name, the nearer is meant' '
	fill "package p; class @ {}" {one,two}/src/Config.java
	put one/test/Check.java "package p; class Check { Config c; }"
	reaches one/test/Check.java one/src/Config.java
'

test_case 'Kotlin: top-level names, extensions and templates, to and from Java' '
	put Text.kt "@file:JvmName(\"Texts\")" "package shop" "fun <T : List<T>> Map<T, T>?.shout() = 1"
	put Limits.kt "package shop" "const val limit = 1"
	put Quiet.kt "package shop" "private fun hidden() = 1" "val local = 1" "fun plain() = 1" "fun Int.label() = 1"
	put Types.kt "package shop.\`in\`" "typealias Id = Int"
	put Old.java "package shop;" "class Old { int n = LimitsKt.getLimit() + Texts.shout(null); }"
	put Main.kt <<-"EOF"
		package shop
		import shop.`in`.Id as Key
		import kotlinx.coroutines.launch
		/* /* nested */ plain() */
		fun String.label() = 1
		fun main(local: Old) {
			hidden(); local.plain()
			println("plain() ${local.shout("}")} plain()" + """\${limit} " plain()""")
		}
	EOF
	reaches Main.kt Text.kt Limits.kt Types.kt Old.java
	leaves_for Main.kt kotlinx.coroutines.launch
	reaches Old.java Limits.kt Text.kt
'

test_case 'C#: a using reaches only the types that the file names' '
	fill "namespace Shop.Db; public class @ {}" db/{Used,Unused,Statics,Aliased,AuditAttribute,Result,Name,Held}.cs
	put db/ResultOfT.cs "namespace Shop { namespace Db { record struct Result<T>(T Value); } }"
	put db/Extensions.cs "namespace Shop.Db { static class E { public static int Twice<T>(this T x) => 2; } }"
	put Outer.cs "namespace Shop; delegate void Outer(int x);"
	put Full.cs "namespace Far; enum Full {}"
	put Polyfill.cs "namespace System.Data; class Polyfill {}"
	put Main.cs <<-"EOF"
		using System.Data;
		using Newtonsoft.Json;
		using static Shop.Db.Statics;
		using Short = Shop.Db.Aliased;
		#region Unused
		namespace Shop.Web;
		using Db;
		[Audit]
		class Main {
			public string Name { get; } = @"\"" Unused" + $"{{Unused}} {Held.Of("}")} Unused";
			public Used Used { get; }
			Result<int> Run(Outer done) => Name.Twice(global::Far.Full.A, $$"""
				" {Unused} ""
				""");
		}
	EOF
	reaches Main.cs db/{Used,Statics,Aliased,AuditAttribute,ResultOfT,Extensions,Held}.cs Outer.cs Full.cs
	leaves_for Main.cs System.Data Newtonsoft.Json
'

test_case 'C#: global usings hold in their own project' '
	put lib/A.cs "namespace One; class A {}"
	put lib/B.cs "namespace Two; class B {}"
	put app/app.csproj "<Project><ItemGroup><Using Include=\"Two\" /></ItemGroup></Project>"
	put other/other.csproj "<Project />"
	put app/Usings.cs "global using One;"
	fill "class @ { A a; B b; }" app/deep/Main.cs other/Other.cs
	reaches app/deep/Main.cs lib/A.cs lib/B.cs
	reaches other/Other.cs
'

test_case 'PHP: uses, qualified names, functions and literal requires' '
	fill "<?php namespace Shop\\Db; class @ {}" db/{One,Two,Three,Full,Partial,No}.php
	fill "<?php namespace Shop { trait @ {} }" src/{Mixin,Sibling,Quiet}.php
	put db/query.php "<?php namespace Shop\\Db; function query() {}"
	put helpers.php "<?php if (true) { function helper() {} }"
	fill "" boot.php src/near.php
	put src/Main.php <<-"EOF"
		Quiet <?php
		namespace Shop;
		use Shop\Db\One, Psr\Log\LoggerInterface as Log;
		use Shop\Db\{Two, Three as Third, function query};
		use Shop\Db;
		# use Shop\Db\No;
		require_once dirname(__DIR__) . "/boot.php";
		include("near.php");
		class Main {
			use Mixin;
			const Quiet = 1;
			function run(\Shop\Db\Full $full) {
				$text = <<<TEXT
				  TEXTS " Quiet
				  TEXT;
				helper(new Db\Partial, SIBLING::class, $this->Quiet, self::Quiet, \strlen("Quiet"));
			}
		} // ?> Quiet
	EOF
	reaches src/Main.php db/{One,Two,Three,Full,Partial,query}.php src/{Mixin,Sibling,near}.php helpers.php boot.php
	leaves_for src/Main.php "Psr\\Log\\LoggerInterface"
'

test_case 'broken and binary files hide no other file' '
	for extension in c go rs java kt cs php; do
		head -c 200000 "$REIN" >"binary.$extension"
		for opener in "/*" "\"" "\"\"\"\${" "use a::{" "mod a {" "namespace a {" "A<" "a." "fun <"; do
			count=$((${count:-0} + 1))
			awk -v text="$opener" "BEGIN { printf \"<?php \"; for (i = 0; i < 20000; i++) printf \"%s\", text }" \
				>"broken$count.$extension"
		done
	done
	put a.h ""
	put main.c "#include \"a.h\""
	reaches main.c a.h
'

test_done
