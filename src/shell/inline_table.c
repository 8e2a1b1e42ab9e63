/* What each language calls the things that the scanner knows. JavaScript's names are without "Sync". */
#include "shell/inline_builtin.h"

#define TEMPORARY "(mktemp -d)"

struct alias {
	const char *names, *canonical;
};

static const struct builtin python[] = {
	{ "shutil.rmtree", act_on_first, INLINE_DELETE_TREE },
	{ "os.remove os.unlink .unlink", act_on_first, INLINE_DELETE_FILE },
	{ "os.truncate .write_text .write_bytes", act_on_first, INLINE_OVERWRITE },
	{ "os.rename os.renames os.replace shutil.move /rename /replace", act_move },
	{ "shutil.copy shutil.copy2 shutil.copyfile", act_like, .text = "cp --" },
	{ "os.chdir", act_chdir },
	{ "open io.open codecs.open gzip.open /open", act_open },
	{ "os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell",
	  act_shell },
	{ "subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen",
	  act_run },
	{ "asyncio.create_subprocess_exec", act_spawn },
	{ "os.execv os.execvp os.execl os.execlp", act_execv },
	{ "__import__ importlib.import_module", give_module },
	{ "os.getenv ENV.get", give_environment },
	{ "Path PosixPath PurePath /joinpath", give_joined, GIVES_PATH | RESTARTS },
	{ "os.path.join", give_joined, RESTARTS },
	{ "os.path.dirname", give_folder },
	{ "os.path.basename", give_base },
	{ "/with_name", give_sibling },
	{ "os.path.expanduser /expanduser", give_home_expanded },
	{ "os.path.expandvars", give_variables_expanded },
	{ "os.getcwd", give_literal, .text = "." },
	{ "Path.cwd", give_literal, GIVES_PATH, "." },
	{ "Path.home", give_expansion, GIVES_PATH, "HOME" },
	{ "tempfile.gettempdir", give_literal, .text = "/tmp" },
	{ "tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory tempfile.NamedTemporaryFile",
	  give_expansion, .text = TEMPORARY },
	{ "glob.glob glob.iglob", give_glob },
	{ "/glob", give_listing, GIVES_PATH, "" },
	{ ".rglob", give_listing, GIVES_PATH, "**/" },
	{ ".iterdir", give_listing, GIVES_PATH, "*" },
	{ "os.scandir", give_listing, .text = "*" },
	{ "os.listdir", give_listing, BARE_NAMES, "*" },
	{ "os.walk /walk", give_walk },
	{ "str os.fspath os.path.abspath os.path.realpath os.path.normpath /as_posix", give_text },
	/* A line that was split runs much as the line would. */
	{ "list tuple set sorted reversed shlex.split .strip /resolve /absolute", give_first },
	{ ".format", give_formatted },
	{ ".split .splitlines", give_split },
	{ ".join", give_glued },
	{ "shlex.quote", give_quoted },
	{ "map", give_mapped },
	{ "enumerate", give_numbered },
	{ ".items", give_entries },
	{ ".append .extend .add", give_pushed },
	{ NULL },
};

static const struct alias python_aliases[] = {
	{ "pathlib builtins", "" },
	{ "os.environ", "ENV" },
	{ "sys.argv", "ARGV" },
	{ "os.sep os.path.sep", "=/" },
	{ "os.curdir", "=." },
	{ "os.devnull", "=/dev/null" },
	{ "sys.executable", "=python3" },
	{ NULL },
};

static const struct builtin javascript[] = {
	{ "fs.rm Deno.remove", act_remove },
	{ "fs.rmdir", act_remove, -1 },
	{ "fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf", act_on_first, INLINE_DELETE_TREE },
	{ "fs.unlink", act_on_first, INLINE_DELETE_FILE },
	{ "fs.truncate", act_on_first, INLINE_OVERWRITE },
	{ "fs.appendFile", act_on_first, INLINE_APPEND },
	{ "fs.writeFile fs.createWriteStream fs.outputFile fs.writeJson Bun.write Deno.writeTextFile",
	  act_write },
	{ "fs.rename fs.move Deno.rename", act_move },
	{ "fs.copyFile", act_like, .text = "cp --" },
	{ "process.chdir", act_chdir },
	{ "fs.open", act_open },
	{ "child_process.exec Bun.$ bun.$ zx.$", act_shell },
	{ "child_process.spawn child_process.execFile Bun.spawn", act_spawn },
	{ "require import", give_module },
	{ "path.join", give_joined },
	{ "path.resolve", give_joined, RESTARTS },
	{ "path.dirname", give_folder },
	{ "path.basename", give_base },
	{ "process.cwd", give_literal, .text = "." },
	{ "os.homedir", give_expansion, .text = "HOME" },
	{ "os.tmpdir", give_literal, .text = "/tmp" },
	{ "fs.mkdtemp", give_expansion, .text = TEMPORARY },
	{ "fs.glob glob glob.sync glob.glob", give_glob },
	{ "fs.readdir", give_listing, BARE_NAMES, "*" },
	{ "util.promisify String path.normalize fs.realpath Array.from .trim .toString", give_first },
	{ ".sort .reverse .slice", give_list },
	{ ".split", give_split },
	{ ".join", give_glued },
	{ "Object.entries", give_entries },
	{ ".then", give_awaited },
	{ ".forEach", give_each },
	{ ".map .flatMap", give_mapped },
	{ ".filter", give_filtered },
	{ ".push", give_pushed },
	{ NULL },
};

static const struct alias javascript_aliases[] = {
	{ "fs.promises fs/promises fs-extra graceful-fs fs.default", "fs" },
	{ "path.posix path/posix path.default", "path" },
	{ "process.env", "ENV" },
	{ "process.argv", "ARGV" },
	{ "path.sep", "=/" },
	{ "__dirname", "=." },
	{ "process.execPath", "=node" },
	{ NULL },
};

static const struct builtin ruby[] = {
	{ "FileUtils.rm_rf FileUtils.rm_r FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry "
	  "FileUtils.remove_entry_secure /rmtree",
	  act_on_first, INLINE_DELETE_TREE },
	{ "FileUtils.rm FileUtils.rm_f FileUtils.remove FileUtils.remove_file /delete /unlink", act_on_first,
	  INLINE_DELETE_FILE },
	{ "File.delete File.unlink", act_on_each, INLINE_DELETE_FILE },
	{ "File.truncate /truncate", act_on_first, INLINE_OVERWRITE },
	{ "File.write File.binwrite IO.write IO.binwrite /write /binwrite", act_write },
	{ "File.rename FileUtils.mv FileUtils.move /rename", act_move },
	{ "FileUtils.cp FileUtils.copy FileUtils.copy_file", act_like, .text = "cp --" },
	{ "Dir.chdir FileUtils.cd FileUtils.chdir", act_chdir },
	{ "open File.open File.new /open", act_open },
	{ "system exec spawn Process.spawn Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen2 Open3.popen3",
	  act_system },
	{ "IO.popen", act_run },
	{ "ENV.fetch", give_environment },
	{ "Pathname Pathname.new /join", give_joined, GIVES_PATH | RESTARTS },
	{ "File.join", give_joined },
	{ "File.dirname /dirname /parent", give_folder },
	{ "File.basename /basename", give_base },
	{ "File.expand_path /expand_path", give_home_expanded },
	{ "Dir.pwd Dir.getwd", give_literal, .text = "." },
	{ "Dir.home", give_expansion, .text = "HOME" },
	{ "Dir.tmpdir", give_literal, .text = "/tmp" },
	{ "Dir.mktmpdir Tempfile.new Tempfile.create", give_expansion, .text = TEMPORARY },
	{ "Dir.glob", give_glob },
	{ "Pathname.glob", give_glob, GIVES_PATH },
	{ "/glob", give_listing, GIVES_PATH, "" },
	{ "/children /each_child", give_listing, GIVES_PATH, "*" },
	{ "Dir.children Dir.entries Dir.each_child Dir.foreach", give_listing, BARE_NAMES, "*" },
	{ ".to_s File.realpath File.absolute_path", give_text },
	{ ".strip .chomp .freeze .to_a", give_first },
	{ ".sort .reverse .uniq", give_list },
	{ "format sprintf", give_formatted },
	{ ".split", give_split },
	{ ".join", give_glued },
	{ "Shellwords.escape .shellescape", give_quoted },
	{ ".each .each_with_index .reject", give_each },
	{ ".map .flat_map", give_mapped },
	{ ".select .filter", give_filtered },
	{ ".push", give_pushed },
	{ NULL },
};

static const struct alias ruby_aliases[] = {
	{ "Kernel", "" }, { "$*", "ARGV" }, { "File.NULL", "=/dev/null" }, { NULL }
};

static const struct builtin perl[] = {
	{ "rmtree remove_tree /remove_tree", act_on_each, INLINE_DELETE_TREE },
	{ "unlink /remove", act_on_each, INLINE_DELETE_FILE },
	{ "truncate write_file /spew /spew_utf8", act_on_first, INLINE_OVERWRITE },
	{ "rename move mv", act_move },
	{ "copy cp", act_like, .text = "cp --" },
	{ "chdir", act_chdir },
	{ "open", act_perl_open },
	{ "system exec readpipe", act_system },
	{ "path /child", give_joined, GIVES_PATH },
	{ "catfile catdir", give_joined },
	{ "dirname", give_folder },
	{ "basename", give_base },
	{ "cwd getcwd", give_literal, .text = "." },
	{ "tempdir newdir", give_expansion, .text = TEMPORARY },
	{ "glob bsd_glob", give_glob },
	{ "sort reverse abs_path rel2abs", give_first },
	{ "shift", give_shift },
	{ "sprintf", give_formatted },
	{ "join", give_glued },
	{ "push", give_pushed },
	{ NULL },
};

static const struct alias perl_aliases[] = {
	{ "CORE Cwd File.Path File.Copy File.Spec File.Temp File.Basename File.Glob", "" },
	{ "%ENV", "ENV" },
	{ "@ARGV", "ARGV" },
	{ NULL },
};

static const struct {
	const struct builtin *builtins;
	const struct alias *aliases;
} languages[] = {
	[INLINE_PYTHON] = { python, python_aliases },
	[INLINE_JAVASCRIPT] = { javascript, javascript_aliases },
	[INLINE_RUBY] = { ruby, ruby_aliases },
	[INLINE_PERL] = { perl, perl_aliases },
};

const struct builtin *builtin_find(enum inline_language language, struct str name)
{
	for (const struct builtin *it = languages[language].builtins; it->names; it++)
		if (str_among(name, it->names))
			return it;
	return NULL;
}

const struct builtin *builtin_of_quote(enum quote_kind kind)
{
	static const struct builtin quotes[] = {
		[QUOTE_COMMAND] = { .run = act_shell },
		[QUOTE_WORDS] = { .run = give_split },
		[QUOTE_GLOB] = { .run = give_glob },
		[QUOTE_REGEX] = { 0 },
	};
	return quotes[kind].run ? &quotes[kind] : NULL;
}

const char *builtin_canonical(enum inline_language language, const char *symbol)
{
	for (const struct alias *it = languages[language].aliases; it->names; it++)
		if (str_among(str_of(symbol), it->names))
			return it->canonical;
	return symbol;
}
