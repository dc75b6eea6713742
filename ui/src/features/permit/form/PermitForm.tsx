import "../permit.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Permit, PermitFile, PermitStatus, RecordChange } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { MomentField } from "@/components/MomentField";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Select } from "@/components/Select";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";
import { Choices } from "@/records/described/Choices";
import { FieldInputs } from "@/records/described/FieldInputs";
import {
  askedFields,
  named,
  useFields,
  useNeeds,
  useThingKind,
  useWorks,
} from "@/records/described/kinds";
import { useTagged } from "@/records/described/things";
import { tidied, within } from "@/records/described/values";
import { type Picked, picked, PersonPicker } from "@/records/people/PersonPicker";
import {
  fromNow,
  LISTS,
  ownFields,
  POINTS,
  startingAt,
  USUAL_HOURS,
} from "@/records/permits/draft";
import { useAreas } from "@/records/queries";
import { SignaturesAtStake } from "@/records/permits/SignaturesAtStake";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

import { RecordedPermit } from "../PermitRecord";
import { AssetFields } from "./AssetFields";
import { CrewFields } from "./CrewFields";

interface Props extends Closing {
  /** With no id, it becomes a new permit. By default, a blank one that starts now. */
  from?: Permit;
  /** The permit that `from` is a copy of. */
  original?: string;
  names?: PermitFile["names"];
}

export function PermitForm({ from, original, names: known = {}, ...closing }: Props): ReactElement {
  const { t } = useTranslation();
  const {
    site: { timeZone },
    account,
    seesOwn,
  } = useSession();
  const areas = useAreas();
  // `from` follows the record. The draft keeps the version that it began from.
  const draft = useDraft(
    ["permit", from?.id, original],
    (): Pick<PermitFile, "permit" | "names"> => ({
      permit: from ?? fromNow(Date.now()),
      names: known,
    }),
  );
  const { permit, names } = draft.value;
  // Filling in the dates remounts their fields, which would otherwise show an old error until blur.
  const [fills, setFills] = useState(0);
  const { id, version, work = [], areaId = "" } = permit;
  const described = useFields("workPermit");
  const works = useWorks();
  const assetKind = useThingKind(named(described, "assetIds"));
  const assets = useTagged(assetKind, permit.assetIds ?? []);
  // Whoever sees only their own asks in their own name.
  const requestedBy = seesOwn ? (account.employeeId ?? undefined) : permit.requestedBy;
  const needs = useNeeds(work);
  const suspended = permit.status === "SUSPENDED";
  const hints = {
    assetIds: "onePerLine",
    isolationPoints: needs("isolatedOrExplained") ? "needsIsolation" : "onePerLine",
    gasPoints: needs("gasTested") ? "needsPoints" : "onePerLine",
  } as const;

  const edit = (fields: Permit): void =>
    draft.edit((before) => ({ permit: { ...before.permit, ...fields } }));
  const learn = (person: Picked): void =>
    draft.edit({ names: { ...names, [person.id]: person.name } });
  const saveAs = (status: PermitStatus) => (): RecordChange => ({
    type: "workPermit.save",
    permit: { ...tidied(askedFields(described), permit), requestedBy, id, version, status },
    copyOf: original,
  });

  const options = (areas.data ?? []).map((area) => ({
    value: area.id ?? "",
    label: area.name ?? area.id ?? "",
  }));
  if (!options.some(({ value }) => value === areaId)) {
    options.unshift({
      value: areaId,
      label: areaId === "" ? t("permit.choose") : (names[areaId] ?? areaId),
    });
  }

  return (
    <ChangeDialog
      {...closing}
      wide
      draft={draft}
      edited={
        from && {
          now: (
            <>
              <strong>{from.title}</strong>
              <RecordedPermit permit={from} names={known} />
            </>
          ),
          onKeep: () => edit({ version: from.version, status: from.status, started: from.started }),
        }
      }
      title={id === undefined ? t("permit.form.new") : t("permit.form.edit", { permit: id })}
      action={t(suspended || permit.status === "REQUESTED" ? "permit.save" : "permit.form.request")}
      change={saveAs("REQUESTED")}
      other={suspended ? undefined : { action: t("permit.form.draft"), change: saveAs("DRAFT") }}
    >
      <SignaturesAtStake permit={id} />
      <div className="columns permit-form">
        <div className="stack">
          <Field
            autoFocus
            label={t("permit.form.title")}
            value={permit.title ?? ""}
            onChange={(title) => edit({ title })}
          />
          <fieldset>
            <legend>{t("execution.permit.work")}</legend>
            <Choices choices={works} value={work} onChange={(next) => edit({ work: next })} />
          </fieldset>
          <Select
            label={t("execution.permit.area")}
            hint={areas.data?.length === 0 ? t("permit.form.noAreas") : undefined}
            value={areaId}
            options={options}
            onChange={(next) => edit({ areaId: next === "" ? undefined : next })}
          />
          <ErrorNotice error={areas.error} />
          <div>
            <div className="columns" key={fills}>
              {(["startsAt", "endsAt"] as const).map((end) => (
                <MomentField
                  key={end}
                  isRequired
                  label={t(`permit.form.${end}`)}
                  value={permit[end]}
                  onChange={(at) =>
                    edit(end === "startsAt" ? startingAt(permit, at) : { [end]: at })
                  }
                />
              ))}
            </div>
            <div className="row spread small">
              <span className="soft">{t("permit.siteTime", { timeZone })}</span>
              {permit.started !== true && (
                <Button
                  variant="link"
                  onPress={() => {
                    edit(fromNow(Date.now()));
                    setFills(fills + 1);
                  }}
                >
                  {t("permit.form.fromNow", { hours: USUAL_HOURS })}
                </Button>
              )}
            </div>
          </div>
          {assetKind !== undefined && (
            <AssetFields kind={assetKind} permit={permit} assets={assets} onChange={edit} />
          )}
          <div className={assetKind === undefined ? "thirds" : "columns"}>
            {" "}
            {(assetKind === undefined ? LISTS : POINTS).map((list) => (
              <Field
                key={list}
                multiline
                mayBeEmpty
                label={t(`permit.lists.${list}`)}
                hint={t(`permit.form.${hints[list]}`)}
                value={(permit[list] ?? []).join("\n")}
                onChange={(lines) => edit({ [list]: lines.split("\n") })}
              />
            ))}
          </div>
          <Field
            optional
            label={t("execution.permit.description")}
            value={permit.description ?? ""}
            onChange={(description) => edit({ description })}
          />
          <FieldInputs
            fields={within(ownFields(described), permit, { asset: assets ?? [] })}
            values={permit}
            onChange={(permit) => draft.edit({ permit })}
          />
        </div>
        <div className="stack">
          {from !== undefined && id === undefined && (
            <Notice tone="NORMAL">{t("permit.form.copied")}</Notice>
          )}
          {!seesOwn && (
            <PersonPicker
              label={t("execution.permit.requestedBy")}
              hint={t("permit.form.requesterHint")}
              value={picked(permit.requestedBy, names)}
              onChange={(person) => {
                if (person !== undefined) learn(person);
                edit({ requestedBy: person?.id });
              }}
            />
          )}
          <CrewFields
            permit={permit}
            names={names}
            onPicked={learn}
            onChange={(crew) => edit({ crew })}
          />
        </div>
      </div>
    </ChangeDialog>
  );
}
