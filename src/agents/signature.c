#include "agents/signature.h"

#include <strings.h>

#include "base/list.h"

bool signature_is_agent(struct str identity)
{
	struct str address, account;
	if (!str_cut(identity, "<", NULL, &address))
		return false;
	str_cut(address, ">", &address, NULL);
	/* GitHub's addresses are NUMBER+ACCOUNT@..., or the same without the number. */
	if (str_cut(address, "+", NULL, &account))
		address = account;
	for (const char *const *start =
		     WORDS("noreply@anthropic.com", "claude[bot]@", "noreply@openai.com", "codex@openai.com",
			   "chatgpt-codex-connector[bot]@", "gemini-cli@", "gemini-cli[bot]@",
			   "gemini-code-assist[bot]@", "noreply@opencode.ai", "opencode-agent[bot]@");
	     *start; start++)
		if (address.len >= strlen(*start) && strncasecmp(address.ptr, *start, strlen(*start)) == 0)
			return true;
	return false;
}
