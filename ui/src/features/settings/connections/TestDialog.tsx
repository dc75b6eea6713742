import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Probe, ProbeOutcome, Tone } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import type { IconName } from "@/components/Icon";
import { Modal } from "@/components/Modal";
import { ErrorNotice } from "@/components/Notice";
import { Status } from "@/components/Status";
import { Table } from "@/components/Table";
import { useSession } from "@/session/SessionProvider";

import { orNull } from "./draft";
import { CONNECTIONS_KEY } from "./queries";

const LOOKS: Record<ProbeOutcome, { tone: Tone; icon: IconName }> = {
  WORKS: { tone: "NORMAL", icon: "check" },
  DOUBTFUL: { tone: "UNKNOWN", icon: "question" },
  FAILS: { tone: "FAILED", icon: "cross" },
  NOT_TRIED: { tone: "NORMAL", icon: "dash" },
};

/** A test only reads, so the dialog can be closed while one is under way. */
export function TestDialog({ name, onClose }: { name: string; onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const [permit, setPermit] = useState("");
  const [employee, setEmployee] = useState("");
  const test = useMutation({
    mutationFn: () =>
      ask({ type: "testConnection", name, permit: orNull(permit), employee: orNull(employee) }),
    onSettled: () => queries.invalidateQueries({ queryKey: CONNECTIONS_KEY }),
  });
  const probes = test.data;

  return (
    <Modal wide title={t("connections.test.title", { name })} onClose={onClose}>
      <Form className="change" blocked={test.isPending} onSubmit={() => test.mutate()}>
        <div className="change-fields stack padded">
          <p className="soft">{t("connections.test.about")}</p>
          <div className="columns">
            <Field
              optional
              autoFocus
              label={t("connections.test.permit")}
              value={permit}
              onChange={setPermit}
            />
            <Field
              optional
              label={t("connections.test.employee")}
              value={employee}
              onChange={setEmployee}
            />
          </div>
          <ErrorNotice error={test.error} />
          {probes !== undefined && <Probes probes={probes} />}
        </div>
        <div className="change-actions row end padded">
          <span className="soft" role="status">
            {probes !== undefined &&
              t("connections.test.tally", {
                working: probes.filter(({ outcome }) => outcome === "WORKS").length,
                tried: probes.filter(({ outcome }) => outcome !== "NOT_TRIED").length,
              })}
          </span>
          <Button onPress={onClose}>{t("common.close")}</Button>
          <Button type="submit" variant="primary" isPending={test.isPending}>
            {t("connections.test.action")}
          </Button>
        </div>
      </Form>
    </Modal>
  );
}

function Probes({ probes }: { probes: Probe[] }): ReactElement {
  const { t } = useTranslation();
  return (
    <Table
      className="probes"
      items={probes}
      columns={[
        [t("trace.evidence.capability"), (it) => <span title={it.capability}>{it.title}</span>],
        [
          t("connections.test.outcome"),
          ({ outcome }) => <Status {...LOOKS[outcome]}>{t(`connections.test.${outcome}`)}</Status>,
        ],
        [t("connections.test.detail"), ({ message }) => message],
      ]}
    />
  );
}
