import { readdirSync } from "node:fs";
import process from "node:process";

import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

const SRC = `${import.meta.dirname}/ui/src`;

/** The parts of ui/src, highest first. Each may import only from those after it. */
const LAYERS = [
  "main.tsx",
  "App.tsx",
  "router.tsx",
  "screens",
  "features",
  "records",
  "components",
  "time",
  "session",
  "backend",
  "i18n",
  "styles",
  "preferences.ts",
];

/** Without hidden files, which editors and file managers leave. */
const namesIn = (folder) => readdirSync(folder).filter((name) => !name.startsWith("."));

const unplaced = namesIn(SRC).filter((name) => !LAYERS.includes(name));
if (unplaced.length > 0) {
  throw new Error(`Give ui/src/${unplaced[0]} a place in LAYERS, in eslint.config.js.`);
}

const layerZones = LAYERS.slice(1).map((layer, index) => ({
  target: layer,
  from: LAYERS.slice(0, index + 1),
  message: `Imports point one way: ${LAYERS.join(" → ")}.`,
}));

const featureZones = namesIn(`${SRC}/features`).map((feature) => ({
  target: `features/${feature}`,
  from: "features",
  except: [feature],
  message:
    "A feature imports no other feature. Join them in a screen, or move what they share to records or components.",
}));

const ignored = globalIgnores([
  "target",
  "src-tauri",
  "test-results",
  "ui/dist",
  "ui/src/backend/generated.ts",
]);

const importRules = {
  files: ["ui/src/**/*.{ts,tsx}"],
  languageOptions: { parser: tseslint.parser },
  plugins: { "import-x": importX },
  settings: {
    "import-x/extensions": [".ts", ".tsx"],
    "import-x/resolver-next": [
      createNodeResolver({ extensions: [".ts", ".tsx", ".js"], alias: { "@": [SRC] } }),
    ],
  },
  rules: {
    "import-x/no-restricted-paths": [
      "error",
      { basePath: SRC, zones: [...layerZones, ...featureZones] },
    ],
    "import-x/no-cycle": ["error", { includeTypes: true, ignoreExternal: true }],
    "import-x/no-self-import": "error",
  },
};

const codeRules = defineConfig(
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": "error",
    },
  },
  {
    files: ["ui/src/**"],
    extends: [reactHooks.configs.flat.recommended],
    rules: {
      // It warns about the React Compiler, which this project does not use.
      "react-hooks/incompatible-library": "off",
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: "Text from records is always text.",
        },
      ],
    },
  },
  {
    files: ["ui/src/**"],
    ignores: ["ui/src/backend/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [{ group: ["@tauri-apps/*"], message: "Only ui/src/backend knows the host." }],
        },
      ],
      "no-restricted-globals": ["error", { name: "fetch", message: "Use ui/src/backend." }],
    },
  },
);

/** `npm run lint:quick` runs two parts, and leaves the slow rules that need types to `lint`. */
const PARTS = {
  all: [codeRules, importRules],
  // These rules read only the file itself, so their results can be cached.
  "per-file": [codeRules, tseslint.configs.disableTypeChecked],
  // These follow imports into other files, so a cached result could be out of date.
  imports: [importRules],
};

export default defineConfig(ignored, PARTS[process.env.AVAL_LINT ?? "all"]);
