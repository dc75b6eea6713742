import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { FilePart, SigningCertificate } from "@/backend";
import { Button } from "@/components/Button";
import { useSession } from "@/session/SessionProvider";

import { DownloadButton } from "../DownloadButton";
import { siteAddress } from "./address";
import { CertificateDialog } from "./CertificateDialog";

/** The permit as a PDF: in one press for ink, or signed with a certificate. */
export function PrintButton({ permit }: { permit: string }): ReactElement {
  const { t } = useTranslation();
  const { ask, link, site } = useSession();
  const [signing, setSigning] = useState(false);

  async function print(certificate?: SigningCertificate): Promise<FilePart> {
    // A console may have begun or stopped sharing since the sign-in.
    const present = link.kind === "OWN" ? await ask({ type: "link" }) : link;
    const address = siteAddress(present, site.tenant, window.location.origin);
    return ask({ type: "export", what: { type: "permit", permit, address, certificate } });
  }

  return (
    <>
      <DownloadButton what={() => print()}>{t("permit.print")}</DownloadButton>
      <Button variant="link" onPress={() => setSigning(true)}>
        {t("exports.certificate.offer")}
      </Button>
      {signing && (
        <CertificateDialog permit={permit} print={print} onClose={() => setSigning(false)} />
      )}
    </>
  );
}
