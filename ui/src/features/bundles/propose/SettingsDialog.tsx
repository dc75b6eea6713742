import "./settings-form.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { JsonValue, Setting } from "@/backend";
import { Button } from "@/components/Button";
import { DraftNotice } from "@/components/DraftNotice";
import { Form } from "@/components/Form";
import { Modal } from "@/components/Modal";
import { Failure, Loading } from "@/components/States";
import { useDraft } from "@/session/useDraft";

import { useSettings } from "../queries";
import { SettingChanges } from "../SettingChanges";
import { changesBetween, grouped } from "../settings";
import { ProposeDialog } from "./ProposeDialog";
import { SettingField } from "./SettingField";

interface Props {
  onClose: () => void;
}

export function SettingsDialog({ onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const query = useSettings();
  return (
    <Modal wide title={t("bundles.settings.title")} onClose={onClose}>
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isPending && <Loading />}
      {query.isSuccess && <SettingsForm settings={query.data} onClose={onClose} />}
    </Modal>
  );
}

function SettingsForm({ settings, onClose }: Props & { settings: Setting[] }): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<Record<string, JsonValue>>(["settings"], {});
  const edits = draft.value;
  const [reviewing, setReviewing] = useState(false);
  const edited = settings.map((each) => ({ ...each, value: edits[each.path] ?? each.value }));
  const changes = changesBetween(settings, edited);
  const values = Object.fromEntries(changes.map(({ path, after }) => [path, after ?? null]));

  return (
    <>
      <Form
        className="change settings-form"
        blocked={changes.length === 0}
        onSubmit={() => setReviewing(true)}
      >
        <div key={draft.round} className="change-fields stack padded">
          <DraftNotice draft={draft} title={t("bundles.settings.title")} />
          <p className="soft">{t("bundles.settings.about")}</p>
          {grouped(settings).map(([group, members]) => (
            <fieldset key={group}>
              <legend className="eyebrow">{group}</legend>
              <div className="settings-grid">
                {members.map((setting) => (
                  <SettingField
                    key={setting.path}
                    setting={setting}
                    value={edits[setting.path] ?? setting.value}
                    onChange={(value) => draft.edit({ [setting.path]: value })}
                  />
                ))}
              </div>
            </fieldset>
          ))}
        </div>
        <div className="change-actions row end padded">
          <span className="soft" role="status">
            {t("bundles.settings.changed", { count: changes.length })}
          </span>
          <Button onPress={onClose}>{t("common.back")}</Button>
          <Button type="submit" variant="primary" isDisabled={changes.length === 0}>
            {t("bundles.settings.review")}
          </Button>
        </div>
      </Form>
      {reviewing && (
        <ProposeDialog
          proposal={{ type: "settings", values }}
          onClose={() => setReviewing(false)}
          onDone={() => {
            draft.forget();
            onClose();
          }}
        >
          <SettingChanges changes={changes} />
        </ProposeDialog>
      )}
    </>
  );
}
