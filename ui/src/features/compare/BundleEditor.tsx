import "./editor.css";

import { useMutation, type UseQueryResult } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { BundleCheck } from "@/backend";
import { Button } from "@/components/Button";
import { Confirm } from "@/components/Confirm";
import { ErrorNotice } from "@/components/Notice";
import { Select } from "@/components/Select";
import { Empty } from "@/components/States";
import {
  allPaths,
  differences,
  EXTENSIONS,
  type Files,
  FIRST_FILE,
  restored,
} from "@/records/bundles/files";
import { loadFiles } from "@/records/bundles/load";

import { BundleStatus } from "./BundleStatus";
import { CodeEditor, type Place } from "./CodeEditor";
import { useComparing } from "./CompareProvider";

interface Props {
  /** The bundle in force. */
  base: Files;
  files: Files;
  check: UseQueryResult<BundleCheck>;
  checking: boolean;
  /** Offered once the files differ from those in force. */
  actions: ReactNode;
}

export function BundleEditor({ base, files, check, checking, actions }: Props): ReactElement {
  const { t } = useTranslation();
  const { setDraft } = useComparing();
  const [place, setPlace] = useState<Place>({ file: FIRST_FILE, line: null });
  const [resetting, setResetting] = useState(false);
  const paths = allPaths(base, files);
  const open = paths.includes(place.file) ? place.file : (paths[0] ?? FIRST_FILE);
  const text = files[open];
  const differing = differences(base, files);
  const problems = check.data?.problems ?? [];
  const load = useMutation({
    mutationFn: (picked: File[]) => loadFiles(picked, files, open),
    onSuccess: setDraft,
  });

  function pick(picked: FileList | null): void {
    if (picked !== null) load.mutate([...picked]);
  }

  function change(draft: Files | null): void {
    setDraft(draft);
    load.reset();
  }

  function labelOf(path: string): string {
    const difference = differing.get(path);
    return difference === undefined ? path : `${path} (${t(`compare.file.${difference}`)})`;
  }

  return (
    <section className="bundle card" aria-label={t("compare.bundle")}>
      <div className="bundle-bar">
        <Select
          inline
          label={t("compare.file.label")}
          value={open}
          options={paths.map((value) => ({ value, label: labelOf(value) }))}
          onChange={(file) => setPlace({ file, line: null })}
        />
        <FileTrigger acceptDirectory onSelect={pick}>
          <Button variant="link">{t("compare.load.folder")}</Button>
        </FileTrigger>
        <FileTrigger allowsMultiple acceptedFileTypes={EXTENSIONS} onSelect={pick}>
          <Button variant="link">{t("compare.load.files")}</Button>
        </FileTrigger>
      </div>
      {text === undefined ? (
        <Empty>{t("compare.file.absent")}</Empty>
      ) : (
        <CodeEditor
          key={open}
          label={open}
          text={text}
          original={base[open] ?? ""}
          faulty={problems.flatMap(({ file, line }) => (file === open ? (line ?? []) : []))}
          place={place}
          onChange={(edited) => change({ ...files, [open]: edited })}
        />
      )}
      <div className="bundle-foot stack tight">
        <ErrorNotice error={load.error} />
        <div className="bundle-changes">
          <span className="soft">
            {differing.size === 0
              ? t("compare.inForce")
              : t("compare.differs", { count: differing.size })}
          </span>
          {[...differing.keys()].map((file) => (
            <Button key={file} variant="link" onPress={() => setPlace({ file, line: null })}>
              {labelOf(file)}
            </Button>
          ))}
        </div>
        <BundleStatus check={check} checking={checking} paths={paths} onOpen={setPlace} />
        {differing.size > 0 && (
          <div className="row">
            <Button
              isDisabled={!differing.has(open)}
              onPress={() => change(restored(base, files, open))}
            >
              {t("compare.reset.file")}
            </Button>
            <Button onPress={() => setResetting(true)}>{t("compare.reset.offer")}</Button>
            {actions}
          </div>
        )}
      </div>
      {resetting && (
        <Confirm
          title={t("compare.reset.title")}
          consequence={t("compare.reset.consequence")}
          action={t("compare.reset.action")}
          progress={{ isPending: false, error: null }}
          onConfirm={() => {
            change(null);
            setResetting(false);
          }}
          onClose={() => setResetting(false)}
        />
      )}
    </section>
  );
}
