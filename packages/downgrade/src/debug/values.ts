/** The named numbers of debug info that a target does not know. */
import { dwarf } from "@wyrm/ir-core";
import { type DIFieldType, enumerations, eras } from "@wyrm/ir-core/internal";
import type { DowngradeRun } from "../downgrade-run.ts";
import { dated, listed, RuleFamily, words } from "../rule-family.ts";

const SETS = ["flags", "subprogramFlags"] as const;
const CHOICES = ["emissionKind", "nameTableKind", "checksumKind"] as const;

export const valueRules = {
  values: new RuleFamily({
    id: "debug-values",
    outcome: "dropped",
    noun: "In debug info,",
    action: "",
    names: () =>
      dated(
        [...SETS, ...CHOICES].flatMap((type) => [...enumerations[type].entries.keys()]),
        eras.debugValues,
      ),
  }),
  languages: new RuleFamily({
    id: "source-languages",
    outcome: "expanded",
    noun: "The source languages",
    action: "Debug info names an earlier version of the language, or else C or C++.",
    names: () =>
      listed({
        16: "Kotlin Zig Crystal C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012",
        17: "Mojo",
        19: "HIP Assembly C_sharp GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL Ruby Move Hylo",
        20: "Metal",
      }),
  }),
};

/** Each language with those that it stands in for. The names are those of `DW_LANG_*` and `DW_LNAME_*`. */
const standIns: Readonly<Record<string, string>> = {
  C11: "C C17",
  C_plus_plus_14: "C_plus_plus C_plus_plus_17 C_plus_plus_20 HIP HLSL OpenCL_CPP CPP_for_OpenCL SYCL Metal",
  Fortran08: "Fortran Fortran18",
  Ada95: "Ada Ada2005 Ada2012",
  Cobol85: "Cobol",
  Pascal83: "Pascal",
  OpenCL: "OpenCL_C",
  Mips_Assembler: "Assembly",
};

function standInFor(name: string): number | undefined {
  const found = Object.keys(standIns).find((language) => words(standIns[language]!).includes(name));
  return found === undefined ? undefined : dwarf(`DW_LANG_${found}`);
}

/** The `language` that says what a `sourceLanguageName` does. */
export function languageNamed(languageName: number): number {
  const name = enumerations.languageName.nameOf(languageName)?.replace("DW_LNAME_", "") ?? "C";
  return standInFor(name) ?? enumerations.language.numberOf(`DW_LANG_${name}`) ?? dwarf("DW_LANG_C99");
}

/** What restates a field of this type for the target, or null if all its values can stay. */
export function valueDowngrader(run: DowngradeRun, type: DIFieldType): ((value: number) => number) | null {
  if (type === "language") return (language) => oldLanguage(run, language);
  const named = [...SETS, ...CHOICES].find((each) => each === type);
  if (named === undefined) return null;
  const isSet = named === "flags" || named === "subprogramFlags";
  const lacked = [...enumerations[named].entries].flatMap(([name, number]) => {
    const rule = valueRules.values.neededFor(name, run);
    return rule === null ? [] : [{ name, number, rule }];
  });
  if (lacked.length === 0) return null;
  return (value) => {
    let kept = value;
    for (const { name, number, rule } of lacked) {
      if (isSet ? (value & number) !== number : value !== number) continue;
      run.dropped(rule, `${name} in debug info`);
      if (isSet) kept = (kept & ~number) >>> 0;
      else kept = named === "emissionKind" ? dwarf("LineTablesOnly") : 0;
    }
    return kept;
  };
}

function oldLanguage(run: DowngradeRun, language: number): number {
  const name = enumerations.language.nameOf(language)?.replace("DW_LANG_", "") ?? "";
  const rule = valueRules.languages.neededFor(name, run);
  if (rule === null) return language;
  run.applied(rule);
  return standInFor(name) ?? dwarf("DW_LANG_C99");
}
