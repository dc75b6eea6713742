import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Tampering } from "@/backend";
import { Button } from "@/components/Button";
import { Icon } from "@/components/Icon";
import { Notice } from "@/components/Notice";

import { useVerification } from "./VerificationProvider";

/** A head that the journal lacks may have been mistyped, so stopping releases is a second step. */
export function UnexpectedHead({ problems }: { problems: Tampering[] }): ReactElement {
  const { t } = useTranslation();
  const { options, start } = useVerification();
  const stop = options && (
    <Button variant="danger" onPress={() => start({ ...options, stop: true })}>
      {t("verify.unexpected.stop")}
    </Button>
  );
  return (
    <>
      <div className="verdict card" data-tone="UNKNOWN">
        <div className="verdict-text" role="status">
          <h2>
            <Icon name="question" />
            {t("verify.unexpected.title")}
          </h2>
          <p>{problems.find(({ explained }) => !explained)?.message}</p>
          <p>
            <strong>{t("verify.unexpected.advice")}</strong>
          </p>
        </div>
      </div>
      <Notice tone="NORMAL" action={stop}>
        {t("verify.unexpected.ifRight")}
      </Notice>
    </>
  );
}
