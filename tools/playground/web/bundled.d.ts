/** What src/build.ts gives the page. */

declare const WORKER_SOURCE: string;

declare module "*.ll" {
  const text: string;
  export default text;
}
