import "./export.css";

import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import {
  type Export,
  type FilePart,
  type Filter,
  type SavedFile,
  saveFile,
  type TableFormat,
} from "@/backend";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Modal } from "@/components/Modal";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Working } from "@/components/Working";
import { useSession } from "@/session/SessionProvider";
import { useLongCall, wasStopped } from "@/session/useLongCall";

/** What a screen offers for export. */
export interface Offer {
  /** What the export covers, in words. */
  scope: string;
  pack: Filter;
  /** The execution to report on. */
  report?: string;
  table?: (format: TableFormat) => Export;
}

type Kind = "pack" | "report" | TableFormat;

function choices(offer: Offer, mayAudit: boolean, health: boolean): Map<Kind, Export> {
  const { pack: filter, report: execution, table } = offer;
  const all = new Map<Kind, Export>();
  if (mayAudit) all.set("pack", { type: "pack", filter, health });
  if (mayAudit && execution !== undefined) all.set("report", { type: "report", execution, health });
  if (table !== undefined) all.set("xlsx", table("xlsx")).set("csv", table("csv"));
  return all;
}

export function ExportDialog({
  offer,
  onClose,
}: {
  offer: Offer;
  onClose: () => void;
}): ReactElement {
  const { t } = useTranslation();
  const { ask, mayAudit } = useSession();
  const [health, setHealth] = useState(false);
  const [kind, setKind] = useState<Kind>(mayAudit ? "pack" : "xlsx");
  const offered = choices(offer, mayAudit, health);
  const chosen = offered.get(kind);

  const call = useLongCall();
  const save = useMutation({ mutationFn: (first: FilePart) => saveFile(first, ask) });
  const make = useMutation({
    mutationFn: (what: Export) => call.ask({ type: "export", what }),
    onMutate: () => save.reset(),
    onSuccess: (first) => save.mutate(first),
  });
  const busy = make.isPending || save.isPending;

  return (
    <Modal title={t("exports.title")} busy={busy} onClose={onClose}>
      <div className="stack padded export">
        <fieldset className="stack" disabled={busy} onChange={() => save.reset()}>
          <legend>{offer.scope}</legend>
          {[...offered.keys()].map((each) => (
            <label key={each} className="checkbox">
              <input
                type="radio"
                name="kind"
                checked={each === kind}
                onChange={() => setKind(each)}
              />
              <span className="stack tight">
                <strong>{t(`exports.kind.${each}`)}</strong>
                <span className="soft small">{t(`exports.about.${each}`)}</span>
              </span>
            </label>
          ))}
          {chosen !== undefined && "health" in chosen && (
            <div className="stack tight export-health">
              <Checkbox checked={health} onChange={setHealth}>
                {t("exports.health")}
              </Checkbox>
              <Notice tone={health ? "UNKNOWN" : "NORMAL"}>
                {t(health ? "exports.included" : "exports.withheld")}
              </Notice>
            </div>
          )}
        </fieldset>
        {make.isPending && (
          <Working
            label={t("exports.making")}
            progress={call.progress}
            stopping={call.stopping}
            onStop={call.stop}
          />
        )}
        {save.isPending && <Working label={t("exports.saving")} progress={null} />}
        {wasStopped(make.error) ? (
          <Notice tone="NORMAL" role="status">
            {t("exports.stopped")}
          </Notice>
        ) : (
          <ErrorNotice error={make.error ?? save.error} />
        )}
        {save.isSuccess && <Saved file={save.data} />}
        <div className="row end">
          <Button isDisabled={busy} onPress={onClose}>
            {t("common.close")}
          </Button>
          <Button variant="primary" isPending={busy} onPress={() => chosen && make.mutate(chosen)}>
            {t("exports.action")}
          </Button>
        </div>
      </div>
    </Modal>
  );
}

function Saved({ file: { name, path } }: { file: SavedFile }): ReactElement {
  const { t } = useTranslation();
  return (
    <Notice tone="DONE" icon="check" role="status">
      {path === null ? t("exports.downloaded", { name }) : t("exports.saved", { path })}
    </Notice>
  );
}
