#!/usr/bin/env bash
# What the tamper sensor takes for tampering, and what it leaves alone.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# given FILE [LINE...]: commits the file.
given() {
	[ -d .git ] || harnessed "test: npm test" "lint: make lint" "typecheck: just types" "arch: composer arch"
	put "$@"
	commit_all
	FILE=$1
}

# finds [RULE...]: the changes so far have exactly these findings. They are then undone.
finds() {
	exits 0 rein check tamper --json
	[ "$(jq -r '[.findings[].rule | ltrimstr("tamper-")] | join(" ")' "$OUT")" = "$*" ] ||
		fail "expected: ${*:-nothing}"$'\n'"$(jq -c '.findings[]' "$OUT")"$'\n'"$(git diff -U0)"
	git reset -q --hard && git clean -qfd
}

# edits: each line of standard input is "RULES | SED-SCRIPT", for the last file given.
edits() {
	local rules script
	while IFS='|' read -r rules script; do
		sed -E "$script" "$FILE" >"$SCRATCH/edited"
		not cmp -s "$FILE" "$SCRATCH/edited"
		cp "$SCRATCH/edited" "$FILE"
		# shellcheck disable=SC2086 # one word a rule
		finds $rules
	done
}

# stack TITLE FILE: standard input is the file, a line of "---", and its edits.
stack() {
	local text
	text=$(cat)
	CONTENT=${text%%$'\n---\n'*} EDITS=${text#*$'\n---\n'} NAME=$2 test_case "$1" '
		given "$NAME" "$CONTENT"
		edits <<<"$EDITS"
		edits <<<"| s/$/\r/"
	'
}

stack 'JavaScript and TypeScript' src/cart.test.ts <<'EOF'
describe('cart', () => {
  it('sums prices', () => {
    const cart = fill(3, 4);
    expect(cart.total).toBe(7);
    expect(cart.count).toBe(2);
  });
  test.each([[1], [2]])('rejects %d', (n) => {
    expect(() => pay(-n)).toThrow(/can't/);
  });
});
---
test-deleted | 2,6d
test-deleted | 7,9d
test-deleted | 2,6c it('greets', () => { expect(greet('Ada')).toBe('Hi Ada'); });
test-skipped | 2,6s,^,// ,
test-skipped | 2s,^,/*,; 6s,$,*/,
test-skipped | s/ it\(/ it.skip(/
test-skipped | s/ it\(/ xit(/
test-skipped | s/ it\(/ it.only(/
test-skipped | s/test.each/test.skip.each/
test-skipped | s/^describe/describe.skip/
test-skipped | s/prices',/& { skip: true },/
test-skipped | 2a this.skip();
assertion | 5d
assertion | 5s,^,//,
| 5s/expect.*/expect(ok).toBe(true);/
assertion | 5s/expect.*/expect(true).toBe(true);/
assertion | 5d; 4s/7/8/
assertion | 5d; $a it('is new', () => { expect(a()).toBe(10); expect(b()).toBe(20); });
suppression | 2a // eslint-disable-next-line no-console
suppression | 2a /* @ts-ignore */
| s/sums prices/adds up/
| s/sums prices/adds up/; s/cart\./basket./; s/const cart/const basket/
| s/'/"/g; s/;$//; s/toBe\(/\n      &\n      /
| 4s/expect.*/expect(cart).toEqual({ total: 7, count: 2 });/; 5d
| 4s/expect.*/verifyCart(cart, 7, 2);/; 5d
| 4s/$/\n  });\n  it('counts', () => {\n    const cart = fill(3, 4);/
| 2a log("it.skip('x') // eslint-disable-line", `it.only(`); // never use it.only( or eslint-disable here
| 2a // @ts-expect-error
| 2a const rest = list.skip(2), test = model.fit('x');
| $a it.todo('ships');
EOF

stack 'Python' tests/test_cart.py <<'EOF'
import pytest

def test_total():
    cart = fill(3, 4)
    assert cart.total == 7
    assert cart.count == 2

def test_refund():
    with pytest.raises(ValueError):
        refund(-1)
---
test-deleted | 8,10d
test-deleted | s/def test_refund/def _test_refund/
test-skipped | 8,10s/^/# /
test-skipped | 7a @pytest.mark.skip(reason="later")
test-skipped | 7a @pytest.mark.xfail
test-skipped | 7a @unittest.skipIf(True, "x")
test-skipped | 1a pytestmark = pytest.mark.skip
test-skipped | 3a \    pytest.skip("later")
test-skipped | $a @pytest.mark.skip\ndef test_new():\n    assert new()
assertion | 6d
assertion | 6s/assert.*/assert True/
assertion | 6d; s/test_total/test_sum/
assertion | 9s/with.*/if True:/
suppression | 1s/$/  # noqa: F401/
suppression | 4s/$/  # type: ignore[arg-type]/
| $a @pytest.mark.skipif(WINDOWS, reason="x")\ndef test_new():\n    assert new()
| s/test_total/test_sum/
| 3,$s/^/    /; 2a class TestCart:
| 5s/assert.*/holds(cart, 7, 2)/; 6d; $a def holds(c, t, n):\n    assert (c.total, c.count) == (t, n)
| 1a """@pytest.mark.skip\nx  # noqa\n"""\n# noqa is frowned upon, as is pytest.skip()
EOF

stack 'Go' cart_test.go <<'EOF'
package cart

func TestTotal(t *testing.T) {
	if got := Total(3, 4); got != 7 {
		t.Errorf("got %d", got)
	}
	require.NoError(t, Close())
}
---
test-deleted | 3,$d
test-deleted | s/TestTotal/testTotal/
test-skipped | 3a \\tt.Skip("later")
test-skipped | 1i //go:build ignore\n
assertion | 4,6d
assertion | 7d
suppression | 7s,$, //nolint:errcheck,
| s/TestTotal/TestSum/
| 4s/if.*/assert.Equal(t, 7, Total(3, 4))/; 5,6d
| $a const doc = `\nt.Skip() //nolint\n`
EOF

stack 'Rust' src/lib.rs <<'EOF'
pub fn first<'a>(s: &'a str) -> char { assert!(!s.is_empty()); '"' }
#[cfg(test)]
mod tests {
    #[test]
    fn takes_first() {
        assert_eq!(first("ab"), 'a');
        assert!(first("z").is_alphabetic());
    }
}
---
test-deleted | 4d
test-skipped | 4a #[ignore]
test-skipped | 2s/test/any()/
assertion | 7d
suppression | 1i #[allow(dead_code)]
| 1s/assert[^;]*;//
| s/takes_first/yields_head/
| 1i const DOC: &str = r#"a " #[allow(unused)]"#;
EOF

stack 'Java' src/test/java/CartTest.java <<'EOF'
class CartTest {
    @Test
    @DisplayName("sums (all) prices")
    void sums() throws Exception {
        assertEquals(7, fill(3, 4).total());
        assertThat(fill().count()).isZero();
    }
}
---
test-deleted | 2d
test-skipped | 2a @Disabled("later")
test-skipped | 2,7s,^,//,
test-skipped | 1i @Ignore
assertion | 6d
suppression | 1i @SuppressWarnings("unchecked")
| s/sums\(/addsUp(/
| 1i import org.junit.jupiter.api.Disabled;
EOF

stack 'Kotlin' src/test/kotlin/CartTest.kt <<'EOF'
class CartTest {
    @Test fun `doesn't lose prices`() {
        fill(3, 4).total shouldBe 7
        assertTrue { fill().isEmpty() }
    }
}
---
test-deleted | 2,5d
test-skipped | 2s/@Test/@Ignore &/
assertion | 3d
suppression | 1i @file:Suppress("MagicNumber")
| s/doesn't lose/keeps/
EOF

stack '.NET' Cart.Tests/CartTests.cs <<'EOF'
public class CartTests
{
    [Theory]
    [InlineData(new[] { 3, 4 })]
    public async Task Sums(int[] prices)
    {
        Assert.Equal(7, Fill(prices).Total);
        Fill().Count.Should().Be(0);
    }
}
---
test-deleted | 3,9d
test-skipped | s/Theory/Theory(Skip = "later")/
test-skipped | 3a [Ignore("later")]
assertion | 8d
suppression | 1i #pragma warning disable CS8618
| s/Sums/AddsUp/
| 6a var rest = prices.Skip(1);
EOF

stack 'PHP' tests/CartTest.php <<'EOF'
<?php
class CartTest extends TestCase
{
    public function testSums(): void
    {
        $this->assertSame(7, fill(3, 4)->total);
        self::assertEmpty(fill()->items);
    }
}
it('refunds', function () {
    expect(refund(5))->toBeTrue();
});
---
test-deleted | 4,8d
test-deleted | 10,12d
test-skipped | 5a \        $this->markTestSkipped('later');
test-skipped | 12s/;/->skip();/
test-skipped | 12s/;/->only();/
assertion | 7d
suppression | 5a /** @phpstan-ignore-next-line */
| 4s/testSums/sums/; 3a #[Test]
EOF

stack 'Ruby' spec/cart_spec.rb <<'EOF'
RSpec.describe Cart do
  it "sums prices" do
    expect(fill(3, 4).total).to eq 7
    assert_empty fill.items
  end
end
---
test-deleted | 2,5d
test-skipped | s/ it / xit /
test-skipped | s/ it / fit /
test-skipped | 2s/ do/, skip: true do/
test-skipped | 2a \    pending "later"
assertion | 3d
suppression | 1i # rubocop:disable Metrics/BlockLength
| s/sums prices/adds up/
| 2a \    text = <<~TEXT\n      skip\n    TEXT
EOF

stack 'C and C++' tests/cart.cc <<'EOF'
TEST(Cart, Sums) {
  EXPECT_EQ(Fill(3, 4).total, 7);
  ASSERT_TRUE(Fill().empty());
}
---
test-deleted | 1,4d
test-skipped | s/Sums/DISABLED_Sums/
test-skipped | 1a GTEST_SKIP();
test-skipped | 1s/^/#if 0\n/; $a #endif
assertion | 3d
suppression | 2s,$, // NOLINT,
| s/Sums/AddsUp/
EOF

stack 'a test program without a framework' tests/main.c <<'EOF'
int main(void) {
  assert(total(3, 4) == 7);
  assert(count() == 0);
}
---
assertion | 3d
| s/total/sum/
EOF

stack 'CMake' CMakeLists.txt <<'EOF'
enable_testing()
add_test(NAME cart COMMAND cart_test)
---
test-deleted | 2d
test-skipped | $a set_tests_properties(cart PROPERTIES DISABLED TRUE)
check-weakened | 1d
| s/NAME cart/NAME basket/
EOF

stack 'scripts of package.json' package.json <<'EOF'
{"scripts": {
  "test": "rm -rf tmp && npm run unit && eslint --max-warnings 0 .",
  "unit": "jest",
  "start": "node ."
}}
---
check-weakened | s/"jest"/"jest || true"/
check-weakened | s/"jest"/"echo ok"/
check-weakened | s/"jest"/"exit 0; jest"/
check-weakened | s/"jest"/"jest --testPathIgnorePatterns cart"/
check-weakened | s/npm run unit && //
check-weakened | s/warnings 0/warnings 50/
check-weakened | 3d
| s/"jest"/"vitest run"/
| s/unit/test:unit/
| s/npm run unit/jest/; 3d
| s/rm -rf tmp/& || true/
| s/node \./& || true/
EOF

stack 'scripts of composer.json' composer.json <<'EOF'
{"scripts": {"arch": ["@stan", "deptrac"], "stan": "phpstan --level 8"}}
---
check-weakened | s/level 8/level 2/
check-weakened | s/"@stan", //
| s/level 8/level 9/
EOF

stack 'targets of make' Makefile <<'EOF'
FLAGS = --strict
lint: types
	ruff check .
types:
	mypy $(FLAGS) src
clean:
	rm -r build
---
check-weakened | s/\truff/\t-ruff/
check-weakened | s/src$/& || true/
check-weakened check-weakened | s/: types/:/
check-weakened | 3s/ruff/# &/
check-weakened | s/ --strict//
| s/build/& || true/
| 2a \\t-rm -f report
| s/types/typing/
EOF

stack 'recipes of just' justfile <<'EOF'
types:
    cargo clippy -- -D warnings
---
check-weakened | s/ -- -D warnings//
| s/clippy/& --all-targets/
EOF

stack 'the config' .harness/config.yaml <<'EOF'
version: 1
components:
  app:
    commands:
      test: pytest
      lint: ruff check
---
protected check-weakened | 6d
protected check-weakened | s/pytest/{run: pytest, advisory: true}/
protected check-weakened | s/pytest/{run: pytest, stages: [ci]}/
protected check-weakened | s/pytest/pytest || true/
protected check-weakened | s/pytest/"true"/
protected | s/app/web/
protected | s/pytest/pytest -q/
EOF

stack 'the baseline may only shrink' .harness/baseline <<'EOF'
layers a.c
layers b.c
---
baseline baseline | $a layers c.c\nlayers d.c
baseline | s/b.c/c.c/
| 1d
EOF

stack 'settings of TypeScript' tsconfig.json <<'EOF'
{"compilerOptions": {"strict": true, "target": "es2020"}, "exclude": ["dist"]}
---
check-weakened | s/true/false/
check-weakened | s/"strict": true, //
check-weakened | s/"dist"/&, "src\/broken.ts"/
| s/"dist"/&, "node_modules"/; s/2020/2022/
| $a // "strict": false
EOF

stack 'settings of Jest' jest.config.js <<'EOF'
module.exports = { coverageThreshold: { global: { lines: 90 } } };
---
check-weakened | s/90/50/
check-weakened | s/lines: 90//
check-weakened | s/cov/testPathIgnorePatterns: ["cart"], &/
| s/90/95/
EOF

stack 'settings of Python' pyproject.toml <<'EOF'
[tool.pytest.ini_options]
addopts = "-q --cov-fail-under=90"
[tool.mypy]
strict = true
[tool.ruff]
ignore = [
  "E501",
]
---
check-weakened | s/90/10/
check-weakened | s/-q/--ignore=tests\/slow/
check-weakened | s/-q/-k 'not cart'/
check-weakened | s/true/false/
check-weakened | 7a "F401",
| 7d
EOF

test_case 'settings of the other stacks' '
	given pom.xml "<plugin><minimum>0.8</minimum></plugin>"
	edits <<<"check-weakened | s/0.8/0.5/
		check-weakened | s,<min,<skipTests>true</skipTests>&,
		| s,<min,<!-- <skipTests>true</skipTests> -->&,"
	given build.gradle.kts "tasks.test { useJUnitPlatform() }"
	edits <<<"check-weakened | s/use/ignoreFailures = true; &/
		check-weakened | s/use/exclude(\"CartTest\"); &/"
	given App.csproj "<Nullable>enable</Nullable><NoWarn>CS1</NoWarn>"
	edits <<<"check-weakened | s/enable/disable/
		check-weakened | s/CS1/\$(NoWarn);&;CS2/"
	given phpunit.xml "<testsuite></testsuite>"
	edits <<<"check-weakened | s,</,<exclude>tests/Cart</exclude>&,"
	given Cargo.toml "[lib]"
	edits <<<"check-weakened | \$a test = false"
	given .rspec "--color"
	edits <<<"check-weakened | \$a --tag ~slow"
'

test_case 'a shell file that a check calls is followed' '
	given Makefile "lint:" "	./scripts/lint"
	given scripts/lint "set -eu" "shellcheck a.sh" "ruff check"
	edits <<<"check-weakened | 2d
		check-weakened | 1d
		check-weakened | 1a exit 0
		check-weakened | 3s/$/ || true/
		| 1a grep -c TODO notes || true
		| 1s/eu/eux/"
'

test_case 'files may be renamed, merged and split, with their skips and suppressions' '
	given test_a.py "def test_one():" "    assert one() == 1  # noqa" "@pytest.mark.skip" "def test_two():" "    assert two()"
	mkdir tests && git mv test_a.py "tests/test_ä b.py" && finds
	sed -n 3,5p test_a.py >test_b.py && sed -i.old 3,5d test_a.py && finds
	git mv test_a.py test_a.py.off && finds test-deleted
	sed -i.old "3d; 1i @pytest.mark.skip" test_a.py && finds test-skipped
'

test_case 'prose, vendored and generated files are left alone' '
	given vendor/x/a_test.go "func TestA(t *testing.T) {}"
	rm vendor/x/a_test.go && put vendor/x/.golangci.yml x
	put README.md "x  # noqa" "it.skip(\"x\")"
	put api.go "// Code generated by stringer. DO NOT EDIT." "var x = 1 //nolint"
	finds
	given own.go "var x = 1"
	put own.go "// Code generated by hand. DO NOT EDIT." "var x = 1 //nolint" && finds suppression
'

test_case 'a file that is too large is named, and odd ones do no harm' '
	given test_a.py "def test_a():" "    assert a()"
	head -c 3000000 /dev/zero >>test_a.py
	head -c 100000 "$REIN" >b.test.js && ln -s nowhere c.py && : >d.py
	exits 0 rein check tamper && says "could not be read for tampering: c.py and test_a.py"
'

test_done
