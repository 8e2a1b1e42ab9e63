#include "improve/relay.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/regex.h"
#include "base/text.h"
#include "core/secret.h"

#define FIRST_OPEN_PORT 1024
#define INNER_PROXY "127.0.0.99"
#define INNER_PROXY_PORT 31280
#define START_MS 20000
#define LIFE_MS ((int64_t)30 * 24 * 3600 * 1000)

struct endpoint {
	const char *host;
	long port;
	bool is_local, is_secure;
};

static bool read_endpoint(struct arena *arena, const char *url, struct endpoint *endpoint, struct error *err)
{
	struct regex *shape = regex_builtin(
		arena,
		"(?i)\\Ahttp(s)?://(?:[^/@\\s]*@)?([\\w.-]+|\\[::1\\])(?::(\\d{1,5}))?(?:[/?]\\S*)?\\z");
	struct regex *local = regex_builtin(arena, "(?i)\\A(localhost|127(\\.\\d+){3}|\\[::1\\])\\z");
	struct regex_match match = { 0 };
	const char *shown = text_line(arena, secret_mask(arena, str_of(url)), 200);
	if (!regex_next(shape, str_trim(str_of(url)), &match))
		return error_fail(err, "the endpoint '%s' is not a URL such as https://api.example.com",
				  shown);
	bool is_secure = match.groups[1].len > 0;
	*endpoint = (struct endpoint){ str_dup(arena, match.groups[2]), is_secure ? 443 : 80,
				       regex_test(local, match.groups[2]), is_secure };
	if (match.groups[3].len)
		str_to_long(match.groups[3], &endpoint->port);
	if (endpoint->port < (endpoint->is_local ? FIRST_OPEN_PORT : 1) || endpoint->port > 65535)
		return error_fail(err, "the endpoint '%s' needs a port from %d to 65535", shown,
				  endpoint->is_local ? FIRST_OPEN_PORT : 1);
	return true;
}

bool relay_check(struct arena *arena, const struct strings *endpoints, struct error *err)
{
	vec_each(url, endpoints) {
		struct endpoint endpoint;
		if (!read_endpoint(arena, *url, &endpoint, err))
			return false;
		for (const char *const *tool = WORDS("socat", endpoint.is_local ? NULL : "tinyproxy"); *tool;
		     tool++)
			if (!path_find_program(arena, *tool))
				return error_fail(err,
						  "%s, through which a trial reaches %s, is not installed",
						  *tool, endpoint.host);
	}
	return true;
}

static bool start(struct arena *arena, struct relay *relay, const char *const *argv, const char *sign,
		  struct error *err)
{
	struct proc *proc = proc_start(arena, &(struct proc_spec){ argv, relay->dir, .timeout_ms = LIFE_MS,
								   .max_output = MB, .merge_output = true,
								   .dies_with_us = true });
	vec_push(arena, &relay->procs, proc);
	for (int64_t until = clock_ms() + START_MS; !file_exists(path_join(arena, relay->dir, sign));) {
		proc_poll(&proc, 1, 2);
		if (proc_result(proc) || clock_ms() > until)
			return error_fail(err, "%s did not start: %s", argv[0],
					  text_line(arena, proc_output(proc), 300));
	}
	return true;
}

/* From `host` and `port` in the sandbox to the socat address `to` outside it. */
static bool bridge(struct arena *arena, struct relay *relay, const char *host, long port, const char *to,
		   struct error *err)
{
	/* A relative path, since that of a socket must be short. */
	const char *name = str_format(arena, "%zu", relay->procs.len),
		   *socket = path_join(arena, "sockets", name);
	bool is_six = host[0] == '[';
	buf_printf(
		&relay->prelude,
		"socat -t 600 TCP%d-LISTEN:%ld,bind='%s',fork,backlog=128 UNIX-CONNECT:" RELAY_FOLDER
		"/%s </dev/null >/dev/null 2>&1 &\n"
		"until grep -q ':%04lX 0*:0000 0A' /proc/net/tcp%s; do kill -0 $! || exit 126; sleep 0.005; done\n",
		is_six ? 6 : 4, port, is_six || host[0] == '1' ? host : "127.0.0.1", name, port,
		is_six ? "6" : "");
	return start(arena, relay,
		     WORDS("socat", "-lf/dev/null", "-t", "600",
			   str_format(arena, "UNIX-LISTEN:%s,fork,backlog=128", socket), to),
		     socket, err);
}

/* It listens on one of loopback's sixteen million addresses, so that trials need not agree on a port. */
static bool start_proxy(struct arena *arena, struct relay *relay, struct str allowed, struct error *err)
{
	unsigned char dice[3];
	if (getentropy(dice, sizeof dice) != 0)
		return error_errno(err, "cannot choose an address for the proxy");
	const char *address =
		str_format(arena, "127.%d.%d.%d", dice[0] % 254 + 1, dice[1], dice[2] % 254 + 1);
	const char *config = str_format(
		arena,
		"Listen %s\nPort %d\nTimeout 3600\nMaxClients 100\nLogLevel Notice\nLogFile \"proxy.log\"\n"
		"PidFile \"proxy.pid\"\nFilter \"allowed\"\nFilterURLs On\nFilterDefaultDeny Yes\n",
		address, INNER_PROXY_PORT);
	relay->proxy_log = path_join(arena, relay->dir, "proxy.log");
	for (const char *const *name = WORDS("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"); *name;
	     name++)
		strings_add(arena, &relay->env,
			    str_format(arena, "%s=http://" INNER_PROXY ":%d", *name, INNER_PROXY_PORT));
	strings_add(arena, &relay->env, "NO_PROXY=localhost,127.0.0.1,::1");
	strings_add(arena, &relay->env, "no_proxy=localhost,127.0.0.1,::1");
	/* It writes its PID once it listens. */
	return file_store(path_join(arena, relay->dir, "allowed"), allowed, err) &&
	       file_store(path_join(arena, relay->dir, "proxy.conf"), str_of(config), err) &&
	       start(arena, relay, WORDS("tinyproxy", "-d", "-c", "proxy.conf"), "proxy.pid", err) &&
	       bridge(arena, relay, INNER_PROXY, INNER_PROXY_PORT,
		      str_format(arena, "TCP4:%s:%d,retry=50,interval=0.1", address, INNER_PROXY_PORT), err);
}

/* Basic regular expressions for what tinyproxy calls the URL: "HOST:PORT" in a CONNECT. */
static void allow(struct buf *allowed, const struct endpoint *endpoint)
{
	const char *host = regex_replace(allowed->arena, regex_builtin(allowed->arena, "\\."),
					 str_of(endpoint->host), "\\.")
				   .ptr;
	buf_printf(allowed, "^%s:%ld$\n", host, endpoint->port);
	if (endpoint->is_secure)
		return;
	buf_printf(allowed, "^http://%s:%ld/\n", host, endpoint->port);
	if (endpoint->port == 80)
		buf_printf(allowed, "^http://%s/\n", host);
}

bool relay_start(struct arena *arena, const struct strings *endpoints, const char *dir, struct relay *relay,
		 struct error *err)
{
	*relay = (struct relay){ dir, { arena } };
	struct buf allowed = { .arena = arena };
	struct strings bridged = { 0 };
	if (endpoints->len && !dir_make(path_join(arena, dir, "sockets"), err))
		return false;
	vec_each(url, endpoints) {
		struct endpoint endpoint;
		if (!read_endpoint(arena, *url, &endpoint, err))
			return false;
		const char *to = str_format(arena, "TCP:%s:%ld", endpoint.host, endpoint.port);
		if (!endpoint.is_local)
			allow(&allowed, &endpoint);
		else if (!strings_have(&bridged, to) &&
			 !bridge(arena, relay, endpoint.host, endpoint.port, to, err))
			return false;
		strings_add(arena, &bridged, to);
	}
	return !allowed.len || start_proxy(arena, relay, buf_str(&allowed), err);
}

int64_t relay_stop(struct arena *arena, struct relay *relay)
{
	vec_each(proc, &relay->procs)
		proc_stop(*proc);
	vec_each(proc, &relay->procs)
		while (!proc_result(*proc))
			proc_poll(proc, 1, START_MS);
	struct str log;
	if (!relay->proxy_log || !file_read(arena, relay->proxy_log, 64 * MB, &log, NULL))
		return -1;
	int64_t refused = 0;
	for (struct str line; str_next_line(&log, &line);)
		refused += str_contains(line, "Proxying refused on filtered");
	return refused;
}
