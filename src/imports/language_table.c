/* The languages that rein knows. One without a lexer is reported as unsupported. */
#include "imports/language.h"
#include "imports/python/python.h"

#include "imports/c.h"
#include "imports/csharp.h"
#include "imports/go.h"
#include "imports/js/js.h"
#include "imports/jvm.h"
#include "imports/php.h"
#include "imports/rust/rust.h"

const struct language languages[] = {
	{ "JavaScript", ".js .jsx .mjs .cjs", js_lex_file, js_resolve },
	{ "TypeScript", ".ts .tsx .mts .cts", js_lex_file, js_resolve },
	{ "Vue", ".vue", js_lex_file, js_resolve },
	{ "Svelte", ".svelte", js_lex_file, js_resolve },

	{ "Python", ".py .pyi", python_lex, python_resolve },

	{ "Go", ".go", go_lex, go_resolve },
	{ "Rust", ".rs", rust_lex, rust_resolve },
	{ "Java", ".java", java_lex, jvm_resolve, "JVM" },
	{ "Kotlin", ".kt .kts", kotlin_lex, jvm_resolve, "JVM" },
	{ "C and C++", ".c .h .cc .cpp .cxx .hh .hpp .hxx .c++ .h++ .inl .ipp .tpp .cu .cuh", c_lex,
	  c_resolve },
	{ "C#", ".cs", csharp_lex, csharp_resolve },
	{ "PHP", ".php", php_lex, php_resolve },

	{ "Astro", ".astro" },
	{ "Clojure", ".clj .cljs .cljc" },
	{ "Cython", ".pyx .pxd" },
	{ "Dart", ".dart" },
	{ "Elixir", ".ex .exs" },
	{ "Elm", ".elm" },
	{ "Erlang", ".erl .hrl" },
	{ "F#", ".fs .fsx" },
	{ "Groovy", ".groovy" },
	{ "Haskell", ".hs" },
	{ "Julia", ".jl" },
	{ "Lua", ".lua" },
	{ "Nim", ".nim" },
	{ "Objective-C", ".m .mm" },
	{ "OCaml", ".ml .mli" },
	{ "Perl", ".pl .pm" },
	{ "R", ".r .R" },
	{ "Ruby", ".rb" },
	{ "Scala", ".scala" },
	{ "Swift", ".swift" },
	{ "Visual Basic", ".vb" },
	{ "Zig", ".zig" },
	{ 0 },
};
