/* What inline scripts are found to do, and that no text makes the scan fail or slow. */
#include "unit.h"

#include "base/buf.h"
#include "shell/inline.h"
#include "shell/syntax.h"

struct example {
	const char *code, *acts;
};

static const char *describe(enum inline_language language, const char *code)
{
	static const char *const names[] = {
		[INLINE_DELETE_FILE] = "file", [INLINE_DELETE_TREE] = "tree", [INLINE_OVERWRITE] = "write",
		[INLINE_APPEND] = "append",    [INLINE_MOVE] = "move",	      [INLINE_CHDIR] = "chdir",
		[INLINE_SHELL] = "shell",      [INLINE_EXEC] = "exec",
	};
	struct inline_acts acts = inline_scan(arena, language, str_of(code));
	struct strings lines = { 0 };
	vec_each(act, &acts)
		strings_add(arena, &lines,
			    str_format(arena, "%s %s", names[act->kind],
				       strings_join(arena, &act->operands, " ")));
	return strings_join(arena, &lines, "; ");
}

static void check(enum inline_language language, const struct example *examples, size_t count)
{
	size_t wrong = 0;
	for (const struct example *it = examples; it < examples + count; it++) {
		const char *found = describe(language, it->code);
		if (!same(found, it->acts)) {
			print_error("%s\n  gives: %s\n    not: %s\n", it->code, found, it->acts);
			wrong++;
		}
	}
	assert_int_equal(wrong, 0);
}

TEST(python_calls_are_found)
{
	static const struct example examples[] = {
		{ "import shutil; shutil.rmtree('src', ignore_errors=True)", "tree 'src'" },
		{ "os.remove('a'); os.unlink(path='b')", "file 'a'; file 'b'" },
		{ "os.rename('a', 'b'); os.replace('c', dst='d')", "move 'a' 'b'; move 'c' 'd'" },
		{ "os.chdir('x')\nos.system('git reset --hard')", "chdir 'x'; shell git reset --hard" },
		{ "Path('a').unlink(); pathlib.Path('b').write_text('x'); Path('c').open('a')",
		  "file 'a'; write 'b'; append 'c'" },
		{ "Path('a').replace('b')", "move 'a' 'b'" },
		{ "with open('a', 'w') as f, open('b') as g, open('c', mode='ab') as h: f.write(g.read())",
		  "write 'a'; append 'c'" },
		{ "subprocess.run(['git', 'clean', '-fdx'], check=True)", "exec 'git' 'clean' '-fdx'" },
		{ "subprocess.check_call('rm -r a', shell=True)", "shell rm -r a" },
		{ "subprocess.run(['rm', 'a'], cwd='sub')", "shell cd 'sub' || exit; 'rm' 'a'" },
		{ "subprocess.run('rm -r a'.split()); subprocess.run(shlex.split('rm \"a b\"'))",
		  "exec 'rm' '-r' 'a'; shell rm \"a b\"" },
		{ "c = ['rm']\nc += ['-r']\nc.append('a')\nsubprocess.run([*c, 'b'])",
		  "exec 'rm' '-r' 'a' 'b'" },
		{ "shutil.copy('a', 'b')", "exec 'cp' '--' 'a' 'b'" },
		{ "import shutil as s\nfrom os import (path,\n remove as r)\ns.rmtree('a'); "
		  "r(path.join('b', 'c'))",
		  "tree 'a'; file 'b/c'" },
		{ "from shutil import *\nrmtree('a'); __import__('os').remove('b')", "tree 'a'; file 'b'" },
		{ "print(f\"{os.remove('a')} {n:#x}\"); os.remove('b')", "file 'a'; file 'b'" },
		{ "\xef\xbb\xbfif x:\r\n    os.remove(\\\r\n'a')\r\nelse: os.remove('b')\r\n",
		  "file 'a'; file 'b'" },
	};
	check(INLINE_PYTHON, examples, COUNT_OF(examples));
}

TEST(python_values_are_followed)
{
	static const struct example examples[] = {
		{ "d = 'a b'\nshutil.rmtree(os.path.join(d, 'c') + \"'s\")", "tree 'a b/c'\"'\"'s'" },
		{ "p: Path = Path.home() / 'x'\nshutil.rmtree(p.parent / 'y')", "tree \"$HOME\"'/y'" },
		{ "shutil.rmtree(os.path.expanduser('~/p')); shutil.rmtree('~')",
		  "tree \"$HOME\"'/p'; tree '~'" },
		{ "shutil.rmtree(os.path.join('a', '/b'))", "tree '/b'" },
		{ "shutil.rmtree(Path.cwd().parent); shutil.rmtree(Path(x).parent)",
		  "tree './..'; tree \"$UNKNOWN\"" },
		{ "shutil.rmtree(os.environ['D']); os.remove(os.getenv('F', 'f'))",
		  "tree \"$D\"; file \"$F\"; file 'f'" },
		{ "with tempfile.TemporaryDirectory() as d:\n    open(f'{d}/a', 'w')",
		  "write \"$(mktemp -d)\"'/a'" },
		{ "os.remove(sys.argv[1])\nfor f in sys.argv[1:]: os.remove(f)", "file \"$1\"; file \"$@\"" },
		{ "os.remove(name() + '.o'); os.remove('ab'[1:]); os.remove('a'.upper())",
		  "file \"$UNKNOWN\"'.o'; file \"$UNKNOWN\"; file \"$UNKNOWN\"" },
		{ "a, b = 'x', 'y'\nos.remove('%s/%s' % (a, b)); os.remove('{}-{n}'.format(a, n=b))",
		  "file 'x/y'; file 'x-y'" },
		{ "os.remove('a' if x else 'b'); os.remove('c' 'd')", "file 'a'; file 'b'; file 'cd'" },
		{ "d = 'src'\nprint(d='x')\nshutil.rmtree(d)", "tree 'src'" },
		{ "os.system(f\"rm {x}y '{Path.home()}/a' {shlex.quote('b c')}\")",
		  "shell rm \"$UNKNOWN\"y ''\"$HOME\"'/a' 'b c'" },
		{ "os.system(' '.join(['rm', x]))", "shell rm $UNKNOWN" },
		{ "def run(c, d='x'):\n    os.system(c + d)\n\nrun('a ')\nrun(d='z', c='b ')",
		  "shell a x; shell b z" },
		{ "p = 'src'\ndef clean(p):\n    shutil.rmtree(p)\nos.remove(p)",
		  "file 'src'; tree \"$UNKNOWN\"" },
		{ "p = 'a'\ndef f():\n    p = 'b'\nf()\nos.remove(p)", "file 'a'" },
		{ "of = end = 'a'\nopen(of, 'w'); os.remove(end)", "write 'a'; file 'a'" },
		{ "os.remove(os.path.expandvars('$HOME/${A}b'))", "file \"$HOME\"'/'\"$A\"'b'" },
		{ "def f():\n    f()\n    return 'a'\nos.remove(f())", "file 'a'" },
	};
	check(INLINE_PYTHON, examples, COUNT_OF(examples));
}

TEST(python_loops_stand_for_their_items)
{
	static const struct example examples[] = {
		{ "for d in ['a', 'b']:\n    shutil.rmtree(d)", "tree 'a'; tree 'b'" },
		{ "for a, b in [('1', '2'), ('3', '4')]: os.rename(a, b)", "move '1' '2'; move '3' '4'" },
		{ "for f in glob.glob('my dir/*.o'): os.remove(f)", "file 'my dir/'*.o" },
		{ "for p in sorted(Path('src').rglob('*.py')): p.unlink()", "file 'src/'**/*.py" },
		{ "for p in Path('a').iterdir(): p.unlink()\nfor n in os.listdir('b'): os.remove(f'b/{n}')",
		  "file 'a/'*; file 'b/'*" },
		{ "[os.remove(f) for f in os.listdir() if f.endswith('.o')]", "file *'.o'" },
		{ "for f in [x for x in glob.glob('*.o')]: os.remove(f)", "file *.o" },
		{ "for r, _, _ in os.walk('a'):\n  if r.endswith('.d'): shutil.rmtree(r)",
		  "tree 'a/'**'/'*'.d'" },
		{ "for p in Path().glob('a*'):\n  if p.name == 'ab': p.unlink()", "file './a'*" },
		{ "for n, c in {'a': 1, 'b': 2}.items(): open(n, 'w')", "write 'a'; write 'b'" },
		{ "list(map(os.remove, ('a', 'b')))", "file 'a'; file 'b'" },
		{ "for r, ds, fs in os.walk('.'):\n  for d in ds:\n    if d == 'c':\n"
		  "      shutil.rmtree(os.path.join(r, d))",
		  "tree './'**'/c'" },
		{ "for f in os.listdir():\n  if f.endswith(('.a', '.b')) and old(f):\n    os.remove(f)\n"
		  "  else:\n    os.remove(f)",
		  "file *'.a'; file *'.b'; file *" },
		{ "for f in os.listdir():\n  if not f.startswith('t'): continue\n  os.remove(f)",
		  "file 't'*" },
		{ "for f in os.listdir():\n  if not f.endswith('.a'): os.remove(f)\n"
		  "  if f == 'a' or x: os.remove(f)",
		  "file *; file *" },
	};
	check(INLINE_PYTHON, examples, COUNT_OF(examples));
}

TEST(python_text_is_not_code)
{
	static const struct example examples[] = {
		{ "if 'shutil.rmtree(x)' in s: print(\"os.remove('a')\")  # os.system('x')", "" },
		{ "'''\nos.remove('a')\n'''\nr'\\' os.remove(1)'\nf'{{os.remove(1)}}'", "" },
		{ "items.remove('a'); s = 'a'.replace('a', 'b'); df.rename('x'); "
		  "str(Path('a')).replace('a', 'b')",
		  "" },
		{ "Path('a').read_text().replace('a', 'b'); Path('a').name.replace('a', 'b')", "" },
		{ "open('w'); open('a', 'rb'); Path('w').open(); webbrowser.open('a', 'w'); "
		  "platform.system()",
		  "" },
		{ "def remove(x): pass\nremove('a'); help(shutil.rmtree)", "" },
	};
	check(INLINE_PYTHON, examples, COUNT_OF(examples));
}

TEST(javascript_calls_are_found)
{
	static const struct example examples[] = {
		{ "require('fs').rmSync('a', { recursive: true }); fs.rmSync('b', { recursive: false })",
		  "tree 'a'; file 'b'" },
		{ "const { unlinkSync, promises: p, rm: del } = require('node:fs')\nunlinkSync('a'); "
		  "p.unlink('b'); del('c', o())",
		  "file 'a'; file 'b'; tree 'c'" },
		{ "import f, { rename as mv } from 'fs/promises'\nimport * as g from 'fs'\n"
		  "await mv('a', 'b'); f.truncate('c'); g.appendFile('d')",
		  "move 'a' 'b'; write 'c'; append 'd'" },
		{ "(await import('fs')).writeFileSync('a', 'x'); fs.writeFileSync('b', 'x', { flag: 'a' })",
		  "write 'a'; append 'b'" },
		{ "fs.rmdirSync('a'); fs.rmdirSync('b', { recursive: true })", "tree 'b'" },
		{ "const cp = require('child_process'), d = 'a'\ncp.execSync(`rm -r ${d}`); "
		  "cp.spawnSync('rm', [d], { stdio: 'inherit' })",
		  "shell rm -r a; exec 'rm' 'a'" },
		{ "fs.unlinkSync(path.join(os.homedir(), '/a') + process.env.X + process.argv[1])",
		  "file \"$HOME\"'//a'\"$X\"\"$1\"" },
		{ "for (const d of ['a', 'b']) fs.unlinkSync(d)\n;['c'].forEach(fs.unlinkSync)",
		  "file 'a'; file 'b'; file 'c'" },
		{ "fs.readdirSync('d')\n  .filter(f => f.endsWith('.o'))\n"
		  "  .forEach((f) => { fs.unlinkSync(path.join('d', f)) })",
		  "file 'd/'*'.o'" },
		{ "for (const f of fs.readdirSync('.')) { if (f.endsWith('.o')) fs.unlinkSync(f); "
		  "else fs.unlinkSync(f) }",
		  "file *'.o'; file *" },
		{ "function del(p) { fs.unlinkSync(p) }\ntry { del(x ? 'a' : 'b') } catch (e) { del('c') }",
		  "file 'a'; file 'b'; file 'c'" },
		{ "(async () => { await fs.promises.unlink('a') })().then(() => fs.unlinkSync('b'))",
		  "file 'a'; file 'b'" },
		{ "x = a / 2; fs.unlinkSync('a'); y = b / 3; /['/]/.test(s); fs.unlinkSync('b')",
		  "file 'a'; file 'b'" },
		{ "fs.unlinkSync('a.js'.slice(0, 1)); process.argv.slice(1).map(f => fs.unlinkSync(f))",
		  "file \"$UNKNOWN\"; file \"$@\"" },
		{ "import('node:fs').then(({ unlinkSync }) => unlinkSync('a'))", "file 'a'" },
		{ "d = ['a', 'b']; for (let i = 0; i < 2; i++) fs.unlinkSync(d[i])", "file 'a'; file 'b'" },
		{ "class A { m() { if (x) { return { k: fs.unlinkSync('a') } } } }", "file 'a'" },
	};
	check(INLINE_JAVASCRIPT, examples, COUNT_OF(examples));
}

TEST(javascript_text_is_not_code)
{
	static const struct example examples[] = {
		{ "// fs.rmSync('a')\n/* fs.rmSync('a') */ s.includes(\"fs.rmSync('a')\"); "
		  "`fs.rmSync('${a}')`",
		  "" },
		{ "/fs.rmSync('a')/.exec(s); re.exec('rm x'); db.rename('a', 'b'); fs.readFileSync('a'); "
		  "fs.openSync('a', 'r')",
		  "" },
		{ "fs.writeFileSync(1, 'x'); console.log(typeof fs.rmSync)", "" },
	};
	check(INLINE_JAVASCRIPT, examples, COUNT_OF(examples));
}

TEST(ruby_calls_are_found)
{
	static const struct example examples[] = {
		{ "require 'fileutils'; FileUtils.rm_rf('a'); FileUtils::rm_r %w[b c], verbose: true",
		  "tree 'a'; tree 'b'; tree 'c'" },
		{ "File.delete 'a', 'b' if x\nFile.write('c', 'x'); File.write('d', 'x', mode: 'a')",
		  "file 'a'; file 'b'; write 'c'; append 'd'" },
		{ "d = 'a'; system \"rm #{d}\"; system('rm', d); `rm b`; %x(rm (c))",
		  "shell rm a; exec 'rm' 'a'; shell rm b; shell rm (c)" },
		{ "File.open('a', 'w') { |f| f.write 'x' }", "write 'a'" },
		{ "Dir.glob('*.o').each { |f| File.delete(f) }\nDir['*.a'].each do |f|\n  File.delete f\n"
		  "end\nDir.glob('*.b') { |f| File.delete f }",
		  "file *.o; file *.a; file *.b" },
		{ "FileUtils.rm_rf File.join(Dir.home, ENV['D']); "
		  "FileUtils.rm_rf(File.expand_path('~/a')); File.delete ARGV[0]",
		  "tree \"$HOME\"'/'\"$D\"; tree \"$HOME\"'/a'; file \"$1\"" },
		{ "Dir.chdir('a') do\n  if x then File.delete('b') end\nend\nFile.delete('c')",
		  "chdir 'a'; file 'b'; chdir \"$OLDPWD\"; file 'c'" },
		{ "def del(p)\n  File.delete(p) if p\nend\ndel 'a'\n(Pathname.new('b') + 'c').rmtree",
		  "file 'a'; tree 'b/c'" },
		{ "include FileUtils\nrm_rf 'a'\nsystem(<<~SH)\n  rm b\nSH\nFile.delete('c')",
		  "tree 'a'; shell   rm b\n; file 'c'" },
		{ "x = ?'; puts $'; y = a / 2; File.delete('a'); z = b / 2", "file 'a'" },
	};
	check(INLINE_RUBY, examples, COUNT_OF(examples));
}

TEST(ruby_text_is_not_code)
{
	static const struct example examples[] = {
		{ "puts 'system(\"x\")', %q(`x`), :system # File.delete('a')\nputs $_ if /system 'x'/\n"
		  "h = { system: 'x' }",
		  "" },
		{ "=begin\nsystem 'x'\n=end\nputs <<~T\n  system 'x'\nT\n__END__\nsystem 'x'", "" },
		{ "list.delete('a'); 'abc'.delete('a'); $stdout.write 'x'; db.exec 'x'; File.open('a')", "" },
	};
	check(INLINE_RUBY, examples, COUNT_OF(examples));
}

TEST(perl_calls_are_found)
{
	static const struct example examples[] = {
		{ "unlink 'a', \"b\" or die; unlink(qw(c d))", "file 'a'; file 'b'; file 'c'; file 'd'" },
		{ "use File::Path qw(rmtree); rmtree('a', 1); "
		  "File::Path::remove_tree(\"$ENV{HOME}/b\", { safe => 1 })",
		  "tree 'a'; tree \"$HOME\"'/b'" },
		{ "my $f = 'a'; open(my $h, '>', $f); open F, \">> ${f}.log\"; open(G, '<', $f); "
		  "open(H, 'rm x|')",
		  "write 'a'; append 'a.log'; shell rm x" },
		{ "system('rm a'); my @c = ('rm', 'b'); system @c; `rm c`; qx{rm $c[1]}",
		  "shell rm a; exec 'rm' 'b'; shell rm c; shell rm b" },
		{ "unlink glob '*.o'; unlink <*.a>; unlink for <*.b>; "
		  "for my $f ('c', 'd') { unlink $f . '~' }",
		  "file *.o; file *.a; file *.b; file 'c~'; file 'd~'" },
		{ "sub del { my ($p) = @_; unlink $p } sub mv2 { my $p = shift; "
		  "rename $p, shift } del('a'); mv2('b', 'c')",
		  "file 'a'; move 'b' 'c'" },
		{ "sub f ($) { 1 } unlink 'a'", "file 'a'" },
		{ "unlink $ARGV[0]; unlink @ARGV; chomp; unlink",
		  "file \"$1\"; file \"$@\"; file \"$UNKNOWN\"" },
		{ "$n = $#a / 2; s/'//g; if (-s $f) { unlink 'a' } $h{s} = $y / 2; unlink 'b'",
		  "file 'a'; file 'b'" },
	};
	check(INLINE_PERL, examples, COUNT_OF(examples));
}

TEST(perl_text_is_not_code)
{
	static const struct example examples[] = {
		{ "print if /unlink/; s/unlink 'a'/system 'b'/g; s{unlink} {rmtree}; m#unlink#; tr/`/'/; "
		  "# unlink 'a'",
		  "" },
		{ "print 'unlink', q(unlink 'a'), <<'T';\nunlink 'a';\nT\n\n=pod\n\nunlink 'a'\n\n=cut\n",
		  "" },
		{ "$h{unlink} = 1; %h = (system => 'x'); $db->rename('a', 'b'); open(F, 'a'); "
		  "open(G, '>&STDOUT'); @x = split /`/",
		  "" },
	};
	check(INLINE_PERL, examples, COUNT_OF(examples));
}

TEST(an_act_names_its_call)
{
	struct inline_acts acts =
		inline_scan(arena, INLINE_PYTHON, str_of("x = 1; Path('a').unlink( ) # why"));
	assert_int_equal(acts.len, 1);
	assert_str(acts.items[0].source, "Path('a').unlink( )");
}

static const char *repeat(const char *start, const char *text, size_t count, const char *end)
{
	struct buf out = { .arena = arena };
	buf_puts(&out, start);
	while (count--)
		buf_puts(&out, text);
	buf_puts(&out, end);
	return buf_cstr(&out);
}

TEST(a_long_script_is_read_to_its_end)
{
	const char *code = repeat("", "s = s.replace(f'{a}/b', 'c' + d)\n", 5000, "os.remove('a')");
	assert_string_equal(describe(INLINE_PYTHON, code), "file 'a'");
}

TEST(a_value_with_too_many_choices_spoils_no_other)
{
	const char *code = repeat("a = 'x' or 'y'\n", "a = a + a\n", 100, "os.remove(a); os.remove('b')");
	assert_string_equal(describe(INLINE_PYTHON, code), "file \"$UNKNOWN\"; file 'b'");
}

TEST(too_much_work_is_reported_as_an_unknown_command)
{
	const char *doubling = repeat("a = ['x']\n", "a = a + a\n", 100, "");
	assert_string_equal(describe(INLINE_PYTHON, doubling), "shell $UNKNOWN");
	assert_string_equal(describe(INLINE_JAVASCRIPT, repeat("", "(", 50000, "")), "shell $UNKNOWN");
}

TEST(every_operand_of_random_code_is_one_word)
{
	static const char *const bits[] = {
		"os.remove(", "fs.rmSync(", "File.delete ",
		"unlink ",    "glob.glob(", "glob ",
		"system(",    "x",	    "$x",
		" = ",	      "(",	    ")",
		")",	      "[",	    "]",
		"{",	      "}",	    "'a b'",
		"\"*'\"",     "'",	    "\"",
		"`",	      "f'",	    "${",
		"#{",	      "\\",	    "/",
		"+",	      ".",	    ",",
		";",	      "\n",	    " ",
		":",	      "=>",	    "|",
		" for ",      " in ",	    " if ",
		"def ",	      " do ",	    "<<A",
		"%w",	      "s",	    "#",
		"1",
	};
	uint32_t seed = 1;
	size_t operands = 0;
	for (int round = 0; round < 20000; round++, arena_free(arena)) {
		struct buf code = { .arena = arena };
		for (uint32_t count = next_random(&seed) % 24; count--;)
			buf_puts(&code, bits[next_random(&seed) % COUNT_OF(bits)]);
		struct inline_acts acts =
			inline_scan(arena, (enum inline_language)(round % 4), buf_str(&code));
		vec_each(act, &acts) {
			if (act->kind == INLINE_SHELL)
				continue;
			struct script script = shell_parse(
				arena,
				str_of(str_format(arena, ": %s", strings_join(arena, &act->operands, " "))));
			assert_non_null(script.body);
			assert_int_equal(script.body->children.items[0]->words.len, 1 + act->operands.len);
			operands += act->operands.len;
		}
	}
	assert_true(operands > 1000);
}

RUN_TESTS(CASE(python_calls_are_found), CASE(python_values_are_followed),
	  CASE(python_loops_stand_for_their_items), CASE(python_text_is_not_code),
	  CASE(javascript_calls_are_found), CASE(javascript_text_is_not_code), CASE(ruby_calls_are_found),
	  CASE(ruby_text_is_not_code), CASE(perl_calls_are_found), CASE(perl_text_is_not_code),
	  CASE(an_act_names_its_call), CASE(a_long_script_is_read_to_its_end),
	  CASE(a_value_with_too_many_choices_spoils_no_other),
	  CASE(too_much_work_is_reported_as_an_unknown_command),
	  CASE(every_operand_of_random_code_is_one_word))
