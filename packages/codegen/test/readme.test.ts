import { testReadme } from "@wyrm/testing";

testReadme(new URL("../README.md", import.meta.url));
