import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** A PKCS #12 file for `name`, from a certificate authority that is made here. Gives its path. */
export function makeCertificate(folder: string, name: string, password: string): string {
  const openssl = (words: string, ...more: string[]): void =>
    void execFileSync("openssl", [...words.split(" "), ...more], { cwd: folder, stdio: "pipe" });
  const issue = "req -x509 -newkey rsa:2048 -nodes -days 2";
  openssl(`${issue} -keyout ca.key -out ca.pem -subj`, "/CN=Test authority");
  openssl(
    `${issue} -keyout own.key -out own.pem -CA ca.pem -CAkey ca.key`,
    ...["-subj", `/CN=${name}`],
    ...["-addext", "basicConstraints=CA:FALSE"],
    ...["-addext", "keyUsage=digitalSignature,nonRepudiation"],
  );
  openssl(
    "pkcs12 -export -inkey own.key -in own.pem -certfile ca.pem -out own.pfx -passout",
    `pass:${password}`,
  );
  return join(folder, "own.pfx");
}
